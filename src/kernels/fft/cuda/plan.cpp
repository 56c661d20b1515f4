#include "kernels/fft/cuda/engine.hpp"

namespace peakline::detail {
namespace cuda_fft {
namespace {

template <class T>
std::shared_ptr<const FftEngine> choose_engine(const FftShape& shape) {
  for (const auto plan : {plan_power_of_two<T>, plan_short_bluestein<T>, plan_mixed<T>}) {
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
