// A panel of up to PANEL columns, and its rows in the other columns. Follows the files in opencl/.

typedef struct {
  T magnitudes[PANEL_GROUP];
  uint rows[PANEL_GROUP];
  T pivot_row[PANEL];
  T upper[PANEL][PANEL + 1];  // by columns
} PanelState;

// The first row of those with the largest magnitude. PANEL_GROUP is a power of 4.
uint group_pivot(local PanelState* state, T magnitude, uint row) {
  const uint item = get_local_id(0);
  state->magnitudes[item] = magnitude;
  state->rows[item] = row;
  for (uint quarter = PANEL_GROUP / 4; quarter > 0; quarter /= 4) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < quarter) {
      UNROLL for (uint part = 1; part < 4; ++part) {
        const T other = state->magnitudes[item + part * quarter];
        const uint other_row = state->rows[item + part * quarter];
        const bool wins = (other > magnitude) | ((other == magnitude) & (other_row < row));
        magnitude = wins ? other : magnitude;
        row = wins ? other_row : row;
      }
      state->magnitudes[item] = magnitude;
      state->rows[item] = row;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return state->rows[0];
}

// One pass over the rows from `j` on: divides the column before `j` by its pivot, brings column `j`
// up to date, and returns its pivot's row.
uint update_and_search(global T* a, ulong leading, uint rows, uint j, T last_pivot,
                       local PanelState* state) {
  const T reciprocal = 1 / last_pivot;
  T largest = -1;
  uint winner = j;
  FOR_SHARE(i, rows, PANEL_GROUP) {
    if (i >= j) {
      T value = a[j * leading + i];
      if (j > 0) {
        const T last = a[(j - 1) * leading + i];
#pragma unroll 4
        for (uint k = 0; k < j - 1; ++k) {
          value -= a[k * leading + i] * state->upper[j][k];
        }
        const T multiplier = multiplier_of(last, last_pivot, reciprocal);
        value -= multiplier * state->upper[j][j - 1];
        a[(j - 1) * leading + i] = multiplier;
        a[j * leading + i] = value;
      }
      const T magnitude = magnitude_of(value, i == j);
      winner = magnitude > largest ? i : winner;
      largest = magnitude > largest ? magnitude : largest;
    }
  }
  return group_pivot(state, largest, winner);
}

// Swaps rows `j` and `winner`, and completes row `j` of U in the panel. The block's `earlier`
// columns are swapped here too, since apply_panel reads them.
void finish_row(global T* a, ulong leading, uint earlier, uint width, uint j, uint winner,
                local PanelState* state) {
  FOR_SHARE(index, earlier + width, PANEL_GROUP) {
    global T* const column = a - earlier * leading + index * leading;
    const T risen = column[winner];
    column[winner] = column[j];
    column[j] = risen;
    if (index >= earlier) {
      state->pivot_row[index - earlier] = risen;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  FOR_SHARE(column, width, PANEL_GROUP) {
    T value = state->pivot_row[column];
    for (uint k = 0; k < (column > j ? j : 0); ++k) {
      value -= state->pivot_row[k] * state->upper[column][k];
    }
    state->upper[column][j] = value;
    a[column * leading + j] = value;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// A group to each matrix. Crout's order writes each column twice, however wide the panel is.
GROUP_KERNEL(PANEL_GROUP)
void factor_panel(global T* matrices, ulong matrices_first, ulong leading, uint n,
                  global int* pivots, ulong pivots_first, global int* info, ulong info_first,
                  uint first) {
  local PanelState state;
  const ulong matrix = get_group_id(0);
  global T* const a = matrices + matrices_first + (matrix * n + first) * leading + first;
  const uint rows = n - first;
  const uint width = min(rows, (uint)PANEL);
  T pivot = 1;
  uint first_zero = 0;
  for (uint j = 0; j < width; ++j) {
    const uint winner = update_and_search(a, leading, rows, j, pivot, &state);
    finish_row(a, leading, first % BLOCK, width, j, winner, &state);
    pivot = state.pivot_row[j];
    first_zero = first_zero == 0 && pivot == 0 ? first + j + 1 : first_zero;
    if (get_local_id(0) == 0) {
      pivots[pivots_first + matrix * n + first + j] = first + winner + 1;
    }
  }
  global T* const below = a + (width - 1) * leading + width;
  FOR_SHARE(i, rows - width, PANEL_GROUP) { below[i] = multiplier_of(below[i], pivot, 1 / pivot); }
  if (get_local_id(0) == 0 && (first == 0 || info[info_first + matrix] == 0)) {
    info[info_first + matrix] = first_zero;
  }
}

typedef struct {
  uint pivots[PANEL];
  uint sources[2][PANEL];   // what ends in each of the panel's rows, and in each pivot's row
  T top[PANEL][PANEL + 1];  // by columns
  T low[PANEL][PANEL + 1];
} RowsState;

// Makes all of a panel's swaps in `columns` at once. The panel's own rows end up in `top`.
void swap_rows(global T* a, ulong leading, uint columns, global const int* pivots, uint first,
               uint width, local RowsState* state) {
  FOR_SHARE(i, width, ROWS_GROUP) { state->pivots[i] = pivots[i] - 1; }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_SHARE(i, 2 * width, ROWS_GROUP) {
    uint row = i % 2 == 0 ? first + i / 2 : state->pivots[i / 2];
    for (uint step = width; step-- > 0;) {
      const uint other = state->pivots[step];
      row = row == first + step ? other : row == other ? first + step : row;
    }
    state->sources[i % 2][i / 2] = row;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_SHARE(place, PANEL * columns, ROWS_GROUP) {
    const uint i = place % PANEL, j = place / PANEL;
    if (i < width) {
      state->top[j][i] = a[j * leading + state->sources[0][i]];
      state->low[j][i] = a[j * leading + state->sources[1][i]];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  FOR_SHARE(place, PANEL * columns, ROWS_GROUP) {
    const uint i = place % PANEL, j = place / PANEL;
    if (i < width && state->pivots[i] >= first + width) {
      a[j * leading + state->pivots[i]] = state->low[j][i];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Turns `top` into rows of U. `l` is the panel's first row, and the columns still lack the steps
// from `lacking` on.
void solve_rows(global const T* a, ulong leading, uint columns, global const T* l, uint lacking,
                uint first, local RowsState* state) {
  for (uint step = lacking; step < first + PANEL; step += PANEL) {
    FOR_SHARE(place, PANEL * PANEL, ROWS_GROUP) {
      state->low[place / PANEL][place % PANEL] =
          l[(step + place / PANEL) * leading + place % PANEL];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_SHARE(place, step < first ? PANEL * columns : 0, ROWS_GROUP) {
      const uint i = place % PANEL, j = place / PANEL;
      T value = state->top[j][i];
#pragma unroll
      for (uint k = 0; k < PANEL; ++k) {
        value -= state->low[k][i] * a[j * leading + step + k];
      }
      state->top[j][i] = value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  FOR_SHARE(j, columns, ROWS_GROUP) {
    T x[PANEL];
    UNROLL for (uint i = 0; i < PANEL; ++i) {
      x[i] = state->top[j][i];
      UNROLL for (uint k = 0; k < i; ++k) { x[i] -= state->low[k][i] * x[k]; }
    }
    UNROLL for (uint i = 0; i < PANEL; ++i) { state->top[j][i] = x[i]; }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// A group to each PANEL columns that lie before the panel's block of BLOCK columns, or after the
// panel. Those past the block have not seen its earlier panels.
GROUP_KERNEL(ROWS_GROUP)
void apply_panel(global T* matrices, ulong matrices_first, ulong leading, uint n,
                 global const int* pivots, ulong pivots_first, uint first) {
  local RowsState state;
  const uint block = first / BLOCK * BLOCK;
  const uint groups = (n - 1 - first + block) / PANEL;
  const ulong matrix = (uint)get_group_id(0) / groups;
  uint column = (uint)get_group_id(0) % groups * PANEL;
  column += column < block ? 0 : first + PANEL - block;
  const uint columns = min(n - column, (uint)PANEL);
  const uint width = min(n - first, (uint)PANEL);
  global T* const whole = matrices + matrices_first + matrix * n * leading;
  global T* const a = whole + column * leading;
  swap_rows(a, leading, columns, pivots + pivots_first + matrix * n + first, first, width, &state);
  if (column > first) {
    const uint lacking = column < block + BLOCK ? first : block;
    solve_rows(a, leading, columns, whole + first, lacking, first, &state);
  }
  FOR_SHARE(place, PANEL * columns, ROWS_GROUP) {
    if (place % PANEL < width) {
      a[place / PANEL * leading + first + place % PANEL] = state.top[place / PANEL][place % PANEL];
    }
  }
}
