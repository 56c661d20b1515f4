#pragma once

#include <peakline/detail/operators.hpp>
#include "kernels/element.hpp"

namespace peakline::detail {

/// Calls `visitor(T{}, Total{})` with the type to read and the one to sum in, which is unsigned or
/// a float. They are one type unless `sum_type` is wider; then `static_cast<Total>` extends a sign.
template <class Visitor>
void visit_sum_types(ElementType type, ElementType sum_type, const Visitor& visitor) {
  visit_element(type, [&]<class T>(T) {
    if (sum_type == type) {
      visitor(Wrapping<T>{}, Wrapping<T>{});
      return;
    }
    visit_wide_element(sum_type, [&]<class Total>(Total) {
      if constexpr (WidensTo<T, Total>) {
        visitor(T{}, Wrapping<Total>{});
      }
    });
  });
}

}  // namespace peakline::detail
