// A work item to each right side of each matrix.

GROUP_KERNEL(SOLVE_GROUP)
void swap_sides(global const int* pivots, ulong pivots_first, uint n, global T* sides,
                ulong sides_first, ulong leading, ulong count, ulong batch) {
  const ulong matrix = get_global_id(0) / count;
  global T* const side = sides + sides_first + get_global_id(0) * leading;
  for (uint step = 0; matrix < batch && step < n; ++step) {
    const uint row = (uint)pivots[pivots_first + matrix * n + step] - 1;
    if (row < n) {
      const T displaced = side[step];
      side[step] = side[row];
      side[row] = displaced;
    }
  }
}

// Solves for up to PANEL `rows` from `first` on, with L's diagonal block or U's.
GROUP_KERNEL(SOLVE_GROUP)
void substitute(global const T* factors, ulong factors_first, ulong factors_leading, uint n,
                global T* sides, ulong sides_first, ulong leading, ulong count, ulong batch,
                uint first, uint rows, int is_upper) {
  const ulong matrix = get_global_id(0) / count;
  if (matrix >= batch) {
    return;
  }
  // U is L turned half round, with a diagonal.
  const long way = is_upper ? -1 : 1;
  const uint start = is_upper ? first + rows - 1 : first;
  global const T* block = factors + factors_first + (matrix * n + start) * factors_leading + start;
  global T* const side = sides + sides_first + get_global_id(0) * leading + start;
  T x[PANEL];
  UNROLL for (uint i = 0; i < PANEL; ++i) {
    if (i < rows) {
      x[i] = side[way * i];
      UNROLL for (uint k = 0; k < i; ++k) {
        x[i] -= block[way * (long)(k * factors_leading + i)] * x[k];
      }
      if (is_upper) {
        x[i] /= block[way * (long)(i * factors_leading + i)];
      }
    }
  }
  UNROLL for (uint i = 0; i < PANEL; ++i) {
    if (i < rows) {
      side[way * i] = x[i];
    }
  }
}
