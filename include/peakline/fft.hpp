#pragma once

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <peakline/detail/element.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <type_traits>

namespace peakline {

/// The sign of the exponent: minus for forward. Neither scales, so both together multiply by the
/// length, as in FFTW and cuFFT.
enum class FftDirection : std::uint8_t { forward, inverse };

inline constexpr std::size_t longest_fft = std::size_t{1} << 24U;

namespace detail {

class FftEngine;

[[nodiscard]] std::shared_ptr<const FftEngine> plan_fft(const Device& device, ElementType type,
                                                        std::size_t length);
[[nodiscard]] std::size_t fft_workspace_bytes(const FftEngine& engine, std::size_t batch);
void fft(Stream& stream, const FftEngine& engine, const Bytes& input, const Bytes& output,
         FftDirection direction);

}  // namespace detail

/// The kernels and tables for complex transforms of one length on one device, in either direction
/// and for any batch. Copies share them, and several streams and threads may use a plan at once.
/// It must outlive the work that is queued with it.
template <std::floating_point T>
class FftPlan {
 public:
  /// Waits until its tables are on the device. Throws InvalidArgument unless `length` is from 1 to
  /// `longest_fft`, and Unsupported if the device lacks `T`.
  FftPlan(const Device& device, std::size_t length)
      : length_(length), engine_(detail::plan_fft(device, detail::element_type_of<T>(), length)) {}

  [[nodiscard]] std::size_t length() const { return length_; }

  /// The most that a call with this many transforms takes of its stream's scratch memory.
  [[nodiscard]] std::size_t workspace_bytes(std::size_t batch) const {
    return detail::fft_workspace_bytes(*engine_, batch);
  }

  [[nodiscard]] const detail::FftEngine& engine() const { return *engine_; }

 private:
  std::size_t length_;
  std::shared_ptr<const detail::FftEngine> engine_;
};

/// Transforms each run of `plan.length()` elements of `input`. `output` has the same size, and is
/// the same range or apart from it; when apart, the input is left as it was.
template <class T>
void fft(Stream& stream, const FftPlan<T>& plan,
         std::type_identity_t<Span<const std::complex<T>>> input,
         std::type_identity_t<Span<std::complex<T>>> output,
         FftDirection direction = FftDirection::forward) {
  detail::fft(stream, plan.engine(), input.bytes(), output.bytes(), direction);
}

}  // namespace peakline
