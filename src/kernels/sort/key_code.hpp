#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <peakline/sort.hpp>
#include <type_traits>

#include <peakline/detail/operators.hpp>
#include "kernels/bits.hpp"
#include "kernels/element.hpp"

namespace peakline::detail {

/// Maps a key's bits to an unsigned number, so that the smaller number comes first in the output.
/// The type and the order are run-time data: a kernel is compiled once for each width.
/// key_code.cl does the same on OpenCL.
template <class Bits>
struct KeyCode {
  Bits sign = 0;           ///< the sign bit, if the type has one
  Bits magnitude = 0;      ///< a float's other bits
  Bits negative_nans = 0;  ///< how many there are
  Bits invert = 0;         ///< every bit, for descending order

  /// One to one: -0 comes before +0, and the negative NaNs wrap round to follow the positive ones.
  [[nodiscard]] PEAKLINE_HOST_DEVICE constexpr Bits encode(Bits key) const {
    return ((key ^ flips(key) ^ sign) - negative_nans) ^ invert;
  }

  [[nodiscard]] PEAKLINE_HOST_DEVICE constexpr Bits decode(Bits code) const {
    const Bits flipped = ((code ^ invert) + negative_nans) ^ sign;
    return flipped ^ flips(flipped);
  }

  /// The shortest way, which is right where there is no -0 and no negative NaN.
  [[nodiscard]] PEAKLINE_HOST_DEVICE constexpr Bits flip(Bits key) const {
    return key ^ flips(key) ^ (sign ^ invert);
  }

  /// In pairs and top-k, +0 stands for -0 and one NaN for all, so that they tie.
  [[nodiscard]] PEAKLINE_HOST_DEVICE constexpr Bits stand_in(Bits key) const {
    const Bits number = key == (is_float() ? sign : 0) ? 0 : key;
    return (key & magnitude) > magnitude - negative_nans ? magnitude : number;
  }

  /// The order of pairs and top-k. A NaN has the largest rank, before `invert`.
  [[nodiscard]] PEAKLINE_HOST_DEVICE constexpr Bits rank(Bits key) const {
    return flip(stand_in(key));
  }

  struct Ties {
    Bits first;
    Bits last;
  };

  /// The codes of the keys that have the rank of `key`, which are consecutive.
  [[nodiscard]] PEAKLINE_HOST_DEVICE constexpr Ties ties(Bits key) const {
    const Bits infinity = magnitude - negative_nans;
    const bool is_nan = (key & magnitude) > infinity;
    const bool has_twins = is_nan || (is_float() && (key & magnitude) == 0);
    const Bits positive = is_nan ? infinity + 1 : 0;
    const Bits one = encode(has_twins ? positive : key);
    const Bits other = encode(has_twins ? positive | sign : key);
    return one < other ? Ties{one, other} : Ties{other, one};
  }

  /// If not, `rank` is `encode`, and both are an exclusive or with `sign ^ invert`.
  [[nodiscard]] PEAKLINE_HOST_DEVICE constexpr bool is_float() const { return magnitude != 0; }

 private:
  /// `magnitude` for a negative float, else nothing.
  [[nodiscard]] PEAKLINE_HOST_DEVICE constexpr Bits flips(Bits key) const {
    using Signed = std::make_signed_t<Bits>;
    return static_cast<Bits>(static_cast<Signed>(key) >> (8 * sizeof(Bits) - 1)) & magnitude;
  }
};

template <class Key>
[[nodiscard]] constexpr KeyCode<BitsOf<Key>> key_code(Order order) {
  using Bits = BitsOf<Key>;
  constexpr Bits all = ~Bits{0};
  KeyCode<Bits> code{.sign = std::is_signed_v<Key> ? ~(all >> 1U) : 0,
                     .invert = order == Order::descending ? all : 0};
  if constexpr (std::is_floating_point_v<Key>) {
    code.magnitude = all >> 1U;
    code.negative_nans = code.magnitude - std::bit_cast<Bits>(std::numeric_limits<Key>::infinity());
  }
  return code;
}

/// Calls `visitor(code)` with a `KeyCode<std::uint32_t>` or a `KeyCode<std::uint64_t>`.
template <class Visitor>
void visit_key_code(ElementType type, Order order, const Visitor& visitor) {
  visit_wide_element(type, [&]<class Key>(Key) { visitor(key_code<Key>(order)); });
}

}  // namespace peakline::detail
