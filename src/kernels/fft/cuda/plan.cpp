#include "kernels/fft/cuda/engine.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace cuda_fft {
namespace {

template <class T>
class TinyEngine final : public Engine<T> {
 public:
  TinyEngine(const FftShape& shape, const Kernel<Job<T>>& kernel)
      : Engine<T>(shape), kernel_(kernel) {}

 private:
  void run_job(CudaStream& stream, const Job<T>& job, std::size_t /*workspace*/) const override {
    launch(stream, kernel_, divide_up(job.batch * this->length(), kernel_.points), job);
  }

  Kernel<Job<T>> kernel_;
};

template <class T>
std::shared_ptr<const FftEngine> plan_tiny(const FftShape& shape) {
  const Kernel<Job<T>> kernel = tiny_kernel<T>(shape.length);
  return prepare(kernel, cuda_traits(shape.device)) ? std::make_shared<TinyEngine<T>>(shape, kernel)
                                                    : nullptr;
}

template <class T>
std::shared_ptr<const FftEngine> choose_engine(const FftShape& shape) {
  for (const auto plan :
       {plan_tiny<T>, plan_power_of_two<T>, plan_short_bluestein<T>, plan_mixed<T>}) {
    if (auto engine = plan(shape)) {
      return engine;
    }
  }
  return plan_long_bluestein<T>(shape);
}

}  // namespace
}  // namespace cuda_fft

std::shared_ptr<const FftEngine> plan_fft_cuda(const FftShape& shape) {
  const CurrentDevice current(cuda_traits(shape.device).ordinal);
  return shape.type == ElementType::f32 ? cuda_fft::choose_engine<float>(shape)
                                        : cuda_fft::choose_engine<double>(shape);
}

}  // namespace peakline::detail
