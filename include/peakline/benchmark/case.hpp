#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <peakline/benchmark/axis.hpp>
#include <peakline/copy.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <string>
#include <string_view>
#include <type_traits>

namespace peakline {

namespace detail {
class CaseState;
}

/// What the job itself requires of one call, whatever the algorithm.
struct Work {
  double amount = 0;      ///< in the benchmark's unit; the rate is this over the time
  double bytes_read = 0;  ///< each input once
  double bytes_written = 0;
  double flops = 0;
  std::string flop_type = "f32";    ///< the `peak.fma` type that limits them
  double overhead_seconds = 0;      ///< a measured fixed cost, taken off every sample
  bool suits_matrix_units = false;  ///< so `peak.gemm` limits the flops, where it is higher
};

/// One benchmark with one value for each axis, on one device. It owns the memory that it gives out,
/// and outlives the problem.
/// Throwing Unsupported or OutOfMemory from set-up skips the case, with the message as the reason.
class Case {
 public:
  explicit Case(detail::CaseState& state) : state_(&state) {}

  [[nodiscard]] Stream& stream() const;
  [[nodiscard]] const DeviceInfo& device() const;
  [[nodiscard]] Effort effort() const;

  /// The axes' values. Asking for an axis that the case lacks throws InvalidArgument.
  [[nodiscard]] bool has(std::string_view axis) const;
  [[nodiscard]] std::int64_t integer(std::string_view axis) const;
  [[nodiscard]] std::size_t size(std::string_view axis) const;
  [[nodiscard]] double real(std::string_view axis) const;
  [[nodiscard]] std::string text(std::string_view axis) const;

  /// Device memory that holds `value_at(index)`, which is called from several threads.
  template <class T, class ValueAt>
  [[nodiscard]] Span<const T> input(std::size_t count, const ValueAt& value_at) {
    const detail::Bytes bytes = allocate(count, sizeof(T));
    generate(bytes, sizeof(T), [&](void* values, std::size_t first, std::size_t length) {
      for (std::size_t i = 0; i < length; ++i) {
        static_cast<T*>(values)[i] = static_cast<T>(value_at(first + i));
      }
    });
    return Span<const T>(bytes);
  }

  /// Device memory that is poisoned before the call that is checked.
  template <class T>
  [[nodiscard]] Span<T> output(std::size_t count) {
    const Span<T> span = scratch<T>(count);
    constexpr std::uint8_t makes_nan = 0xFF;
    constexpr std::uint8_t makes_unlikely_integer = 0xA5;
    const std::uint8_t poison = std::is_integral_v<T> ? makes_unlikely_integer : makes_nan;
    poison_with([=](Stream& stream) { fill_bytes(stream, span, poison); });
    return span;
  }

  /// Uninitialised device memory, such as a peer's temporary storage.
  template <class T>
  [[nodiscard]] Span<T> scratch(std::size_t count) {
    return Span<T>(allocate(count, sizeof(T)));
  }

  /// Runs before the call that is checked, to spoil an output that `output` did not give.
  void poison_with(std::function<void(Stream&)> poison);

  /// Runs untimed before every call, for a job that overwrites its input.
  void restore_with(std::function<void(Stream&)> restore);

  /// Records a figure with the results: all of them when called by the problem's constructor, one
  /// implementation's when called by its set-up or by the check of its output.
  void counter(std::string name, Value value);

  /// A few words for the results' rows in the table, with the same reach as a counter.
  void remark(std::string text);

  /// The least device time of a few warm calls, for set-up that calibrates itself.
  [[nodiscard]] double time(const std::function<void(Stream&)>& call) const;

 private:
  [[nodiscard]] detail::Bytes allocate(std::size_t count, std::size_t element_size);
  void generate(const detail::Bytes& bytes, std::size_t element_size,
                const std::function<void(void*, std::size_t, std::size_t)>& fill) const;

  detail::CaseState* state_;
};

/// Well-mixed bits that depend on `index` alone, so that a check can make an input again.
[[nodiscard]] constexpr std::uint64_t random_bits(std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 32U)) * 0xD6E8FEB86659FD93U;
  return bits ^ (bits >> 32U);
}

}  // namespace peakline
