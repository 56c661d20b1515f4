#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <limits>
#include <optional>
#include <peakline/transform_reduce.hpp>

#include "inputs.hpp"

namespace peakline::suite {

/// The sum of the squares or magnitudes of an array, or of the products of two.
template <class T>
struct TransformReduce {
  Transform transform;  ///< of no use with `factors`
  Span<const T> input;
  Span<const T> factors;  ///< empty unless the products are summed
  Span<T> output;
  std::optional<T> on_host;  ///< in place of `output`, for a library that returns its result

  explicit TransformReduce(Case& setup)
      : transform(setup.text("transform") == "absolute" ? Transform::absolute : Transform::square),
        output(setup.output<T>(1)) {
    setup.poison_with([this](Stream&) { on_host.reset(); });
    const std::size_t count = setup.size("elements");
    const Terms left(count, 0);
    const Terms right(count, setup.text("transform") == "product" ? count : 0);
    input = setup.input<T>(count, left);
    if (setup.text("transform") == "product") {
      factors = setup.input<T>(count, right);
    }
    const auto term = [&](std::size_t index) {
      return transform == Transform::absolute ? std::abs(left(index)) : left(index) * right(index);
    };
    expected_ = static_cast<T>(fold(count, term, std::plus<>{}));
  }

  [[nodiscard]] Work work() const {
    return {.amount = static_cast<double>(input.size()),
            .bytes_read = static_cast<double>(input.size_bytes() + factors.size_bytes())};
  }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    return check_result(stream, output, on_host, expected_);
  }

 private:
  /// Small whole numbers. Where the sum of their squares would outgrow what `T` holds exactly, only
  /// one place in a few is not zero, so that the check needs no tolerance in any order of addition.
  class Terms {
   public:
    Terms(std::size_t count, std::size_t seed) : seed_(seed) {
      constexpr int square_bits = 4;
      const int excess =
          static_cast<int>(std::bit_width(count)) + square_bits - std::numeric_limits<T>::digits;
      gap_mask_ = (std::uint64_t{1} << static_cast<unsigned>(std::max(excess, 0))) - 1;
    }

    [[nodiscard]] std::int64_t operator()(std::size_t index) const {
      if ((random_bits(~index) & gap_mask_) != 0) {
        return 0;
      }
      const std::uint64_t bits = random_bits(index + seed_);
      const auto magnitude = static_cast<std::int64_t>(1 + bits % 4);
      return std::is_signed_v<T> && (bits & 4U) != 0 ? -magnitude : magnitude;
    }

   private:
    std::size_t seed_;
    std::uint64_t gap_mask_;
  };

  T expected_;
};

}  // namespace peakline::suite
