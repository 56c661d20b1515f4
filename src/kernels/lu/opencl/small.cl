// Matrices of up to SMALL rows, in registers. A work item keeps one row from start to end, and a
// swap only changes the place that the row is stored to.

GROUP_KERNEL(SMALL_GROUP)
void factor_small(global T* matrices, ulong matrices_first, ulong leading, uint n,
                  global int* pivots, ulong pivots_first, global int* info, ulong info_first,
                  ulong batch) {
  local T all_magnitudes[SMALL_GROUP / SMALL][SMALL + 2];  // padded against bank conflicts
  local T all_pivot_rows[SMALL_GROUP / SMALL][SMALL + 2];
  local T* const magnitudes = all_magnitudes[get_local_id(0) / SMALL];
  local T* const pivot_row = all_pivot_rows[get_local_id(0) / SMALL];
  const uint lane = get_local_id(0) % SMALL;
  const ulong matrix = get_global_id(0) / SMALL;
  const bool is_real = matrix < batch && lane < n;  // other rows are zeros, which win no tie
  global T* const a = matrices + matrices_first + matrix * n * leading;

  T row[SMALL];
  UNROLL for (uint j = 0; j < SMALL; ++j) { row[j] = is_real && j < n ? a[j * leading + lane] : 0; }
  uint place = lane;
  uint own_pivot = 0;
  uint first_zero = 0;
  UNROLL for (uint k = 0; k < SMALL; ++k) {
    magnitudes[place] = magnitude_of(row[k], place == k);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint winner = k;
    T largest = magnitudes[k];
    UNROLL for (uint i = k + 1; i < SMALL; ++i) {
      winner = magnitudes[i] > largest ? i : winner;
      largest = magnitudes[i] > largest ? magnitudes[i] : largest;
    }
    own_pivot = lane == k ? winner : own_pivot;
    place = place == winner ? k : place == k ? winner : place;
    if (place == k) {
      UNROLL for (uint j = k; j < SMALL; ++j) { pivot_row[j] = row[j]; }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const T pivot = pivot_row[k];
    first_zero = first_zero == 0 && pivot == 0 && k < n ? k + 1 : first_zero;
    if (place > k) {
      row[k] = multiplier_of(row[k], pivot, 1 / pivot);
      UNROLL for (uint j = k + 1; j < SMALL; ++j) { row[j] -= row[k] * pivot_row[j]; }
    }
  }
  if (is_real) {
    UNROLL for (uint j = 0; j < SMALL; ++j) {
      if (j < n) {
        a[j * leading + place] = row[j];
      }
    }
    pivots[pivots_first + matrix * n + lane] = own_pivot + 1;
    if (lane == 0) {
      info[info_first + matrix] = first_zero;
    }
  }
}
