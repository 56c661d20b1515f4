// C -= L U, a tile of TILE_ROWS x TILE_COLUMNS to a group. The depth is a multiple of PANEL.

typedef struct {
  global const T* l;
  global const T* u;
  global T* c;
  ulong l_leading;
  ulong leading;  // of U and C
  uint rows;
  uint columns;
  uint depth;
} Product;

#if SERIAL

void subtract_row(const Product* tile, uint i) {
  for (uint j = 0; j < tile->columns; ++j) {
    T sum = tile->c[j * tile->leading + i];
    for (uint k = 0; k < tile->depth; ++k) {
      sum -= tile->l[k * tile->l_leading + i] * tile->u[j * tile->leading + k];
    }
    tile->c[j * tile->leading + i] = sum;
  }
}

// A vector of rows is packed, and meets four columns at a time. Past the end, a column repeats.
void subtract_vector(const Product* tile, uint i) {
  VECTOR packed[BLOCK];
  for (uint k = 0; k < tile->depth; ++k) {
    packed[k] = LOAD_VECTOR(0, tile->l + k * tile->l_leading + i);
  }
  for (uint first = 0; first < tile->columns; first += 4) {
    ulong starts[4];
    VECTOR sums[4];
#pragma unroll
    for (uint j = 0; j < 4; ++j) {
      starts[j] = min(first + j, tile->columns - 1) * tile->leading;
      sums[j] = LOAD_VECTOR(0, tile->c + starts[j] + i);
    }
    for (size_t k = 0; k < tile->depth; ++k) {
#pragma unroll
      for (uint j = 0; j < 4; ++j) {
        sums[j] -= packed[k] * tile->u[starts[j] + k];
      }
    }
#pragma unroll
    for (uint j = 0; j < 4; ++j) {
      STORE_VECTOR(sums[j], 0, tile->c + starts[j] + i);
    }
  }
}

void subtract_tile(const Product* tile) {
  const uint width = sizeof(VECTOR) / sizeof(T);
  uint i = 0;
  for (; i + width <= tile->rows; i += width) {
    subtract_vector(tile, i);
  }
  for (; i < tile->rows; ++i) {
    subtract_row(tile, i);
  }
}

#else

// A work item holds 8 rows, as pairs that lie apart, of 4 columns.
#define ITEMS_DOWN (TILE_ROWS / 8)
#define L_LOADS (PANEL * TILE_ROWS / PRODUCT_GROUP)
#define U_LOADS (PANEL * TILE_COLUMNS / PRODUCT_GROUP)

typedef struct __attribute__((aligned(16))) {
  T l[PANEL][TILE_ROWS];
  T u[PANEL][TILE_COLUMNS + 16 / sizeof(T)];  // padded against bank conflicts
} Stage;

uint own_row(uint i) {
  return i / 2 * 2 * ITEMS_DOWN + (uint)get_local_id(0) % ITEMS_DOWN * 2 + i % 2;
}

uint own_column(uint j) { return (uint)get_local_id(0) / ITEMS_DOWN * 4 + j; }

// The work item's share of PANEL steps. Past the tile's edge, the last row or column repeats.
void fetch_steps(const Product* tile, uint first, T* l, T* u) {
  const uint item = get_local_id(0);
  UNROLL for (uint i = 0; i < L_LOADS; ++i) {
    const uint k = first + item / TILE_ROWS + i * (PRODUCT_GROUP / TILE_ROWS);
    l[i] = tile->l[k * tile->l_leading + min(item % TILE_ROWS, tile->rows - 1)];
  }
  UNROLL for (uint i = 0; i < U_LOADS; ++i) {
    const uint j = min(item / PANEL + i * (PRODUCT_GROUP / PANEL), tile->columns - 1);
    u[i] = tile->u[j * tile->leading + first + item % PANEL];
  }
}

void stage_steps(local Stage* stage, const T* l, const T* u) {
  const uint item = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL for (uint i = 0; i < L_LOADS; ++i) {
    stage->l[item / TILE_ROWS + i * (PRODUCT_GROUP / TILE_ROWS)][item % TILE_ROWS] = l[i];
  }
  UNROLL for (uint i = 0; i < U_LOADS; ++i) {
    stage->u[item % PANEL][item / PANEL + i * (PRODUCT_GROUP / PANEL)] = u[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

void subtract_tile(const Product* tile, local Stage* stage) {
  T l[L_LOADS];
  T u[U_LOADS];
  fetch_steps(tile, 0, l, u);
  T sums[4][8];
  UNROLL for (uint j = 0; j < 4; ++j) {
    UNROLL for (uint i = 0; i < 8; ++i) {
      const bool is_inside = own_row(i) < tile->rows && own_column(j) < tile->columns;
      sums[j][i] = is_inside ? tile->c[own_column(j) * tile->leading + own_row(i)] : 0;
    }
  }
  for (uint first = 0; first < tile->depth; first += PANEL) {
    stage_steps(stage, l, u);
    if (first + PANEL < tile->depth) {
      fetch_steps(tile, first + PANEL, l, u);
    }
    UNROLL for (uint k = 0; k < PANEL; ++k) {
      UNROLL for (uint j = 0; j < 4; ++j) {
        UNROLL for (uint i = 0; i < 8; ++i) {
          sums[j][i] = fma(-stage->l[k][own_row(i)], stage->u[k][own_column(j)], sums[j][i]);
        }
      }
    }
  }
  UNROLL for (uint j = 0; j < 4; ++j) {
    UNROLL for (uint i = 0; i < 8; ++i) {
      if (own_row(i) < tile->rows && own_column(j) < tile->columns) {
        tile->c[own_column(j) * tile->leading + own_row(i)] = sums[j][i];
      }
    }
  }
}

#endif

// Takes the `depth` solved rows from `solved` on out of the `rows` from `row` on, in `columns` from
// `column` on. Each matrix has `all_columns` of targets: they are its own, or its right sides.
GROUP_KERNEL(PRODUCT_GROUP)
void subtract_product(global const T* factors, ulong factors_first, ulong factors_leading, uint n,
                      global T* targets, ulong targets_first, ulong leading, ulong all_columns,
                      uint solved, uint depth, uint row, uint rows, ulong column, ulong columns) {
  const uint tiles_down = (rows + TILE_ROWS - 1) / TILE_ROWS;
  const uint tiles_across = (columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
  const uint group = get_group_id(0);
  const ulong matrix = group / tiles_down / tiles_across;
  const uint i = group % tiles_down * TILE_ROWS;
  const ulong j = (ulong)(group / tiles_down % tiles_across) * TILE_COLUMNS;
  global T* const top = targets + targets_first + (matrix * all_columns + column + j) * leading;
  const Product tile = {
      .l = factors + factors_first + (matrix * n + solved) * factors_leading + row + i,
      .u = top + solved,
      .c = top + row + i,
      .l_leading = factors_leading,
      .leading = leading,
      .rows = min(rows - i, (uint)TILE_ROWS),
      .columns = min(columns - j, (ulong)TILE_COLUMNS),
      .depth = depth};
#if SERIAL
  subtract_tile(&tile);
#else
  local Stage stage;
  subtract_tile(&tile, &stage);
#endif
}
