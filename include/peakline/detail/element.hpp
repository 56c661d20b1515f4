#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace peakline::detail {

/// The element types that the compiled kernels take, as a value that crosses the library's edge.
enum class ElementType : std::uint8_t { i32, u32, i64, u64, f32, f64, i8, u8, i16, u16 };

/// An integer of 8 to 64 bits, a float or a double.
template <class T>
concept Element = (std::integral<T> || std::floating_point<T>) && !std::is_const_v<T> &&
                  !std::same_as<T, bool> && sizeof(T) <= 8;

/// An element of 32 or 64 bits.
template <class T>
concept WideElement = Element<T> && sizeof(T) >= 4;

/// `Sum` is a larger type of 32 or 64 bits, and of the same kind: signed, unsigned or float.
template <class T, class Sum>
concept WidensTo =
    Element<T> && WideElement<Sum> && sizeof(T) < sizeof(Sum) &&
    std::integral<T> == std::integral<Sum> && std::is_signed_v<T> == std::is_signed_v<Sum>;

template <Element T>
constexpr ElementType element_type_of() {
  using enum ElementType;
  constexpr bool is_signed = std::is_signed_v<T>;
  if constexpr (std::floating_point<T>) {
    return sizeof(T) == 8 ? f64 : f32;
  } else if constexpr (sizeof(T) == 1) {
    return is_signed ? i8 : u8;
  } else if constexpr (sizeof(T) == 2) {
    return is_signed ? i16 : u16;
  } else if constexpr (sizeof(T) == 4) {
    return is_signed ? i32 : u32;
  } else {
    return is_signed ? i64 : u64;
  }
}

}  // namespace peakline::detail
