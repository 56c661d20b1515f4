#pragma once

#include <peakline/detail/rays/dialect.hpp>

namespace peakline::detail::rays {

template <class Real>
struct ScalarTracer {
  // clang-format off
#include <peakline/detail/rays/line.inl>
#include <peakline/detail/rays/triangle.inl>
#include <peakline/detail/rays/stack.inl>
#include <peakline/detail/rays/boxes.inl>
#include <peakline/detail/rays/fire.inl>
#include <peakline/detail/rays/closest.inl>
  // clang-format on
};

}  // namespace peakline::detail::rays
