#pragma once

#include <cstddef>
#include <memory>
#include <peakline/fft.hpp>

namespace peakline::detail {

/// What a plan is for. The length is from 1 to `longest_fft`, and the type is f32 or f64.
struct FftShape {
  Device device;
  ElementType type;
  std::size_t length;
};

/// Checked arguments: at least one transform, in ranges that are the same or apart.
struct FftCall {
  Bytes input;
  Bytes output;
  std::size_t batch;
  FftDirection direction;
};

/// One back end's plan. It never changes after it is made.
class FftEngine {
 public:
  explicit FftEngine(const FftShape& shape) : shape_(shape) {}
  FftEngine(const FftEngine&) = delete;
  FftEngine(FftEngine&&) = delete;
  FftEngine& operator=(const FftEngine&) = delete;
  FftEngine& operator=(FftEngine&&) = delete;
  virtual ~FftEngine() = default;

  [[nodiscard]] const FftShape& shape() const { return shape_; }
  [[nodiscard]] virtual std::size_t workspace_bytes(std::size_t batch) const = 0;
  virtual void run(Stream& stream, const FftCall& call) const = 0;

 private:
  FftShape shape_;
};

[[nodiscard]] std::shared_ptr<const FftEngine> plan_fft_cpu(const FftShape& shape);
[[nodiscard]] std::shared_ptr<const FftEngine> plan_fft_cuda(const FftShape& shape);
[[nodiscard]] std::shared_ptr<const FftEngine> plan_fft_opencl(const FftShape& shape);

}  // namespace peakline::detail
