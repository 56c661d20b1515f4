#pragma once

#include <algorithm>
#include <cstddef>

#include "support/arithmetic.hpp"

namespace peakline::detail {

/// Cuts a heap into tasks of `span` parents, in the order of their first children.
///
/// Comparing each level with the next reads 1.5 elements for one. So a task in the last levels
/// follows its subtrees to the leaves while they are in cache, which makes it 1.125. The first
/// eighth of the array is taken in order, where an early violation then costs little.
struct HeapPlan {
  std::size_t span;
  std::size_t deep_first;  ///< the first parent that is followed down
  std::size_t deep_last;   ///< its first child, which ends them
  std::size_t shallow_tasks;
  std::size_t tasks;

  HeapPlan(std::size_t count, std::size_t parents_a_task)
      : span(parents_a_task),
        deep_first(std::max<std::size_t>(count / 16, 1) - 1),
        deep_last(2 * deep_first + 1),
        shallow_tasks(divide_up(deep_first, span)),
        tasks(shallow_tasks + divide_up(deep_last - deep_first, span)) {}
};

}  // namespace peakline::detail
