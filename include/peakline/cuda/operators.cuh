#pragma once

// An operator is any associative function object that device code can call. One with a member
// `static constexpr bool commutative = true` lets a reduction take its operands in any order.

#include <peakline/detail/operators.hpp>

namespace peakline::cu {

// Each has a member `identity`. `Min` and `Max` give NaN if either operand is.
using detail::Max;
using detail::Min;
using detail::Sum;

template <class Op>
concept Commutative = Op::commutative;

}  // namespace peakline::cu
