#pragma once

#include <peakline/detail/tuned.hpp>
#include <peakline/stream.hpp>

#include "kernels/sort/sort.hpp"

namespace peakline::detail::sample_sort {

/// Queues a sort in one launch, if the keys are few enough for the GPU's shared memory and too many
/// for one block. Tells whether it did.
[[nodiscard]] bool try_sort(Stream& stream, const SortCall& call, const Tuned& tuned);

}  // namespace peakline::detail::sample_sort
