#pragma once

// After a near tie, or a pivot that is zero, tiny, huge or missing, a warp leads the rest of its
// strip in its own mail, where plain loops can index it. The standings are in the notes.

#include "kernels/lu/cuda/batch/workspace.cuh"

namespace peakline::detail::lu_kernels {

template <class T>
__device__ void take_exact_step(const Stage<T>& stage, unsigned layers, unsigned step) {
  BlockNotes<T>& notes = Workspace<T>::notes();
  const unsigned column = step % strip_columns;
  const Mail<T> mail = stage.mail(step / strip_columns, layers);
  const auto standing = [&](unsigned layer) -> Standing& {
    return notes.standings[layer * warp_size + lane_index()];
  };
  const auto item = [&](unsigned layer, unsigned place) -> T& {
    return mail.at(place / 2, layer).items[place % 2];
  };

  T value = 0;
  int position = no_position;
  unsigned best_layer = 0;
#pragma unroll 1
  for (unsigned layer = 0; layer < layers; ++layer) {
    const int rival_position = standing(layer).candidacy();
    if (beats(item(layer, column), rival_position, value, position)) {
      value = item(layer, column);
      position = rival_position;
      best_layer = layer;
    }
  }
  const ExactPivot<T> pivot(value, position);

  standing(0).make_way(step, pivot.position);
  T* const top = stage.top(step / strip_columns, step);
  if (lane_index() == pivot.lane) {
    standing(best_layer).retire_if(true, step);
#pragma unroll
    for (unsigned place = 0; place < strip_columns; ++place) {
      top[place] = item(best_layer, place);
    }
    notes.partners[stage.origin + step] = pivot.position;
    if (pivot.value == 0 && notes.info == 0) {
      notes.info = stage.origin + step + 1;
    }
  }
  __syncwarp();

#pragma unroll 1
  for (unsigned layer = 0; layer < layers; ++layer) {
    const T multiplier = pivot.multiplier(item(layer, column));
#pragma unroll
    for (unsigned right = 1; right < strip_columns; ++right) {
      if (right > column) {
        item(layer, right) -= multiplier * top[right];
      }
    }
    item(layer, column) = multiplier;
  }
}

template <class T>
__device__ __noinline__ void lead_exactly(unsigned origin, unsigned n, unsigned layers,
                                          unsigned first_step) {
  const Stage<T> stage(origin, n);
  const unsigned end = min((first_step / strip_columns + 1) * strip_columns, stage.rows);
  __syncwarp();
#pragma unroll 1
  for (unsigned step = first_step; step < end; ++step) {
    take_exact_step(stage, layers, step);
  }
}

}  // namespace peakline::detail::lu_kernels
