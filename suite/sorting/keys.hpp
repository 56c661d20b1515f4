#pragma once

// The inputs of the sort and top-k benchmarks.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <peakline/benchmark.hpp>
#include <type_traits>

namespace peakline::suite {

using KeyTypes = Types<std::uint32_t, std::int32_t, std::uint64_t, std::int64_t, float, double>;

enum class Distribution : std::uint8_t {
  uniform,      ///< over an integer's range; floats over +-2^63
  low_entropy,  ///< the AND of four uniform words; a float is that signed integer, converted
  few_unique,   ///< 16 uniform values
  sorted,       ///< one uniform value from each of as many equal parts of the range
  reversed,
  equal,
  normal,  ///< standard for floats; for integers, about the range's middle with 1/16 of it as sigma
};

/// `input`, whose values are the distributions' names.
[[nodiscard]] Axis input_axis();
[[nodiscard]] Distribution distribution_of(const Case& setup);

/// `elements` as for the other primitives, but with smaller defaults on a CPU, where the standard
/// library takes seconds to sort those.
[[nodiscard]] Axis keys_axis();

/// The key at each index, from the index alone. None is a NaN or -0, on which libraries disagree.
template <class T>
class Keys {
 public:
  /// `sorted` and `reversed` start again after every `length` keys.
  Keys(Distribution distribution, std::size_t length)
      : distribution_(distribution),
        length_(length),
        step_(std::numeric_limits<std::uint64_t>::max() / length) {}

  [[nodiscard]] T operator()(std::size_t index) const {
    switch (distribution_) {
      case Distribution::uniform: return at_quantile(random_bits(index));
      case Distribution::low_entropy: return sparse(index);
      case Distribution::few_unique: return at_quantile(random_bits(random_bits(index) >> 60U));
      case Distribution::sorted: return in_part(index % length_, index);
      case Distribution::reversed: return in_part(length_ - 1 - index % length_, index);
      case Distribution::equal: return at_quantile(random_bits(0));
      default: return normal(random_bits(index));
    }
  }

 private:
  static constexpr std::uint64_t middle = std::uint64_t{1} << 63U;
  static constexpr unsigned spare_bits = 64 - 8 * sizeof(T);

  /// Never falls as `quantile` rises.
  static T at_quantile(std::uint64_t quantile) {
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(static_cast<std::int64_t>(quantile ^ middle));
    } else {
      return static_cast<T>((std::is_signed_v<T> ? quantile ^ middle : quantile) >> spare_bits);
    }
  }

  static T sparse(std::size_t index) {
    const std::uint64_t bits = random_bits(4 * index) & random_bits(4 * index + 1) &
                               random_bits(4 * index + 2) & random_bits(4 * index + 3);
    return static_cast<T>(static_cast<std::int64_t>(bits) >> spare_bits);
  }

  /// By Box and Muller's transform. It stays within 6.8 sigma.
  static T normal(std::uint64_t bits) {
    const auto fraction = [](std::uint64_t word) {
      return (static_cast<double>(static_cast<std::uint32_t>(word)) + 0.5) * 0x1p-32;
    };
    const double deviate = std::sqrt(-2 * std::log(fraction(bits))) *
                           std::cos(2 * std::numbers::pi * fraction(bits >> 32U));
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(deviate);
    } else {  // a double is too short to fill a 64-bit key's last bits
      const auto offset = static_cast<std::uint64_t>(static_cast<std::int64_t>(deviate * 0x1p60));
      return at_quantile((middle + offset) ^ (random_bits(bits) & 0xFFFU));
    }
  }

  [[nodiscard]] T in_part(std::size_t part, std::size_t index) const {
    return at_quantile(part * step_ + random_bits(index) % step_);
  }

  Distribution distribution_;
  std::size_t length_;
  std::uint64_t step_;
};

}  // namespace peakline::suite
