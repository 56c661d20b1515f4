#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace peakline::detail {

/// The element types that the compiled kernels take, as a value that crosses the library's edge.
enum class ElementType : std::uint8_t { i32, u32, i64, u64, f32, f64 };

template <class T>
concept Element = (std::integral<T> || std::floating_point<T>) && !std::is_const_v<T> &&
                  (sizeof(T) == 4 || sizeof(T) == 8);

template <Element T>
constexpr ElementType element_type_of() {
  constexpr bool wide = sizeof(T) == 8;
  if constexpr (std::floating_point<T>) {
    return wide ? ElementType::f64 : ElementType::f32;
  } else if constexpr (std::is_signed_v<T>) {
    return wide ? ElementType::i64 : ElementType::i32;
  } else {
    return wide ? ElementType::u64 : ElementType::u32;
  }
}

}  // namespace peakline::detail
