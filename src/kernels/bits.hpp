#pragma once

// Ways for the types of one width to share a kernel.

#include <bit>
#include <cstdint>
#include <type_traits>

#include <peakline/detail/operators.hpp>
#include "kernels/element.hpp"

namespace peakline::detail {

template <class T>
using BitsOf = std::make_unsigned_t<std::conditional_t<
    std::is_integral_v<T>, T, std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

template <class T>
inline constexpr auto sign_bit = static_cast<BitsOf<T>>(BitsOf<T>{1} << (8 * sizeof(T) - 1));

/// Flips bits of an element, so that `<` on the signed or float type `T` gives the wanted order.
/// Flipping twice gives the element back.
template <class T>
struct Reorder {
  BitsOf<T> flip;

  PEAKLINE_HOST_DEVICE constexpr T operator()(T value) const {
    return std::bit_cast<T>(static_cast<BitsOf<T>>(std::bit_cast<BitsOf<T>>(value) ^ flip));
  }
};

/// Calls `visitor(Reorder<T>)` for the ascending or the descending order of `type`.
template <class Visitor>
void visit_order(ElementType type, bool descending, const Visitor& visitor) {
  visit_element(type, [&]<class T>(T) {
    using Bits = BitsOf<T>;
    if constexpr (std::is_floating_point_v<T>) {
      visitor(Reorder<T>{descending ? sign_bit<T> : Bits{0}});
    } else {
      const Bits ascending = std::is_signed_v<T> ? Bits{0} : sign_bit<T>;
      visitor(
          Reorder<std::make_signed_t<T>>{descending ? static_cast<Bits>(~ascending) : ascending});
    }
  });
}

}  // namespace peakline::detail
