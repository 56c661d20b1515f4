#pragma once

// What the CUDA plans share. Plans are made with their GPU current.

#include <bit>
#include <complex>
#include <memory>
#include <peakline/buffer.hpp>
#include <peakline/copy.hpp>
#include <peakline/cuda/runtime.cuh>
#include <peakline/detail/tuned.hpp>
#include <vector>

#include "kernels/fft/cuda/kernels.hpp"
#include "kernels/fft/fft.hpp"
#include "runtime/cuda/launcher.hpp"
#include "runtime/cuda/stream.hpp"

namespace peakline::detail::cuda_fft {

/// The exponent of the first power of two that is at least `number`.
[[nodiscard]] inline unsigned log_above(std::size_t number) {
  return static_cast<unsigned>(std::countr_zero(std::bit_ceil(number)));
}

/// Cuts a call into jobs.
template <class T>
class Engine : public FftEngine {
 public:
  /// `prefetch_mib` is 0 if the engine's kernels do not prefetch.
  explicit Engine(const FftShape& shape, unsigned prefetch_mib = 0)
      : FftEngine(shape), prefetch_mib_(prefetch_mib) {}

  [[nodiscard]] std::size_t workspace_bytes(std::size_t /*batch*/) const override { return 0; }

  void run(Stream& stream, const FftCall& call) const final {
    CudaStream& queue = CudaStream::of(stream);
    const CurrentDevice current(queue.traits().ordinal);
    const T sign = call.direction == FftDirection::forward ? 1 : -1;
    const auto* const input = static_cast<const Complex<T>*>(address_of(call.input));
    auto* const output = static_cast<Complex<T>*>(address_of(call.output));
    const std::size_t most =
        std::min(most_points / length(), transforms_at_once(call.batch, input == output));
    const unsigned prefetch_bytes = tuned_prefetch_mib(stream, call.batch) << 20U;
    for (std::size_t first = 0; first < call.batch; first += most) {
      run_job(queue,
              {.input = input + first * length(),
               .output = output + first * length(),
               .batch = static_cast<unsigned>(std::min(most, call.batch - first)),
               .input_sign = sign,
               .output_sign = sign,
               .prefetch_bytes = prefetch_bytes},
              workspace_bytes(call.batch));
    }
  }

 protected:
  [[nodiscard]] std::size_t length() const { return shape().length; }
  [[nodiscard]] std::size_t data_bytes(std::size_t batch) const {
    return std::min(batch, most_points / length()) * length() * sizeof(Complex<T>);
  }

 private:
  [[nodiscard]] unsigned tuned_prefetch_mib(const Stream& stream, std::size_t batch) const {
    const Tuned tuned(stream, {"fft", sizeof(Complex<T>), length(), batch});
    return prefetch_mib_ == 0
               ? 0
               : tuned.pick("prefetch_mib", prefetch_mib_, {0, 2, 4, 6, 8, 10, 12, 16});
  }

  [[nodiscard]] virtual std::size_t transforms_at_once(std::size_t batch, bool /*in_place*/) const {
    return batch;
  }
  /// `workspace` is what the plan promises for the whole call.
  virtual void run_job(CudaStream& stream, const Job<T>& job, std::size_t workspace) const = 0;

  unsigned prefetch_mib_;
};

// All but the last of these give null where they do not suit the length on the shape's GPU.

template <class T>
[[nodiscard]] std::shared_ptr<const FftEngine> plan_power_of_two(const FftShape& shape);
template <class T>
[[nodiscard]] std::shared_ptr<const FftEngine> plan_short_bluestein(const FftShape& shape);
template <class T>
[[nodiscard]] std::shared_ptr<const FftEngine> plan_mixed(const FftShape& shape);
template <class T>
[[nodiscard]] std::shared_ptr<const FftEngine> plan_long_bluestein(const FftShape& shape);

/// A plan's constants on the device.
class Tables {
 public:
  explicit Tables(const Device& device) : device_(device) {}

  /// Waits for the copy. The address lasts as long as this object.
  template <class Value>
  [[nodiscard]] const Value* add_as_is(const std::vector<Value>& values) {
    const Span<Value> table(tables_.emplace_back(device_, values.size() * sizeof(Value)).bytes());
    Stream stream(device_);
    upload(stream, values, table);
    return table.data();
  }

  template <class T>
  [[nodiscard]] const Complex<T>* add(const std::vector<std::complex<T>>& values) {
    return reinterpret_cast<const Complex<T>*>(add_as_is(values));
  }

 private:
  Device device_;
  std::vector<Buffer<std::byte>> tables_;
};

template <class... Arguments>
[[nodiscard]] CudaGrid grid_of(const Kernel<Arguments...>& kernel, std::size_t blocks) {
  return {blocks, kernel.threads, kernel.shared_bytes, kernel.cluster_blocks};
}

/// Loads the kernel, so that no call has to, and says whether this GPU can run it.
template <class... Arguments>
[[nodiscard]] bool prepare(const Kernel<Arguments...>& kernel, const CudaTraits& gpu) {
  return kernel.function != nullptr &&
         CudaLauncher("fft", gpu, kernel.function).fits(grid_of(kernel, kernel.cluster_blocks));
}

template <class... Arguments>
void launch(CudaStream& stream, const Kernel<Arguments...>& kernel, std::size_t blocks,
            const std::type_identity_t<Arguments>&... arguments) {
  CudaLauncher("fft", stream.traits(), kernel.function)
      .launch(stream.handle(), grid_of(kernel, blocks), arguments...);
}

}  // namespace peakline::detail::cuda_fft
