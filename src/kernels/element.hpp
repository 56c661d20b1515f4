#pragma once

#include <cstddef>
#include <cstdint>
#include <peakline/detail/element.hpp>

namespace peakline::detail {

/// Calls `visitor(T{})` with the C++ type that `type`, of 32 or 64 bits, stands for.
template <class Visitor>
constexpr void visit_wide_element(ElementType type, const Visitor& visitor) {
  switch (type) {
    case ElementType::i32: return visitor(std::int32_t{});
    case ElementType::u32: return visitor(std::uint32_t{});
    case ElementType::i64: return visitor(std::int64_t{});
    case ElementType::u64: return visitor(std::uint64_t{});
    case ElementType::f32: return visitor(float{});
    default: return visitor(double{});
  }
}

/// The same for any element type.
template <class Visitor>
constexpr void visit_element(ElementType type, const Visitor& visitor) {
  switch (type) {
    case ElementType::i8: return visitor(std::int8_t{});
    case ElementType::u8: return visitor(std::uint8_t{});
    case ElementType::i16: return visitor(std::int16_t{});
    case ElementType::u16: return visitor(std::uint16_t{});
    default: return visit_wide_element(type, visitor);
  }
}

constexpr std::size_t size_of(ElementType type) {
  std::size_t size = 1;
  visit_element(type, [&]<class T>(T) { size = sizeof(T); });
  return size;
}

}  // namespace peakline::detail
