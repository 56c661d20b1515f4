#pragma once

#include <cstdint>
#include <peakline/detail/element.hpp>

namespace peakline::detail {

/// Calls `visitor(T{})` with the C++ type that `type` stands for.
template <class Visitor>
void visit_element(ElementType type, const Visitor& visitor) {
  switch (type) {
    case ElementType::i32: return visitor(std::int32_t{});
    case ElementType::u32: return visitor(std::uint32_t{});
    case ElementType::i64: return visitor(std::int64_t{});
    case ElementType::u64: return visitor(std::uint64_t{});
    case ElementType::f32: return visitor(float{});
    case ElementType::f64: return visitor(double{});
  }
}

constexpr std::size_t size_of(ElementType type) {
  return type == ElementType::i32 || type == ElementType::u32 || type == ElementType::f32 ? 4 : 8;
}

}  // namespace peakline::detail
