// Follows group_reduce.cl. WRAPPING is T, or its unsigned kin if T is an integer.

// A multiply that is fused on one path and not on another would make sums depend on alignment.
#pragma OPENCL FP_CONTRACT OFF

#define as_vector JOIN(as_, JOIN(T, WIDTH))
#define as_wrapping JOIN(as_, JOIN(WRAPPING, WIDTH))
#define as_signed JOIN(as_, JOIN(SIGNED, WIDTH))

enum Term { unchanged, magnitude, square, product };

Vector terms_of(Vector items, Vector factors, enum Term term) {
  if (term == square || term == product) {
    return as_vector(as_wrapping(items) * as_wrapping(factors));
  }
#ifdef FLOATING
  return fabs(items);
#else
  const JOIN(WRAPPING, WIDTH) signs = as_wrapping(as_signed(items) < 0);
  return term == magnitude ? as_vector((as_wrapping(items) ^ signs) - signs) : items;
#endif
}

T reduce_own_terms(global const T* tile, global const T* factors, uint length, enum Term term,
                   T identity) {
  Vector totals = (Vector)(identity);
  if (is_whole_and_aligned(tile, length) && is_whole_and_aligned(factors, length)) {
#pragma unroll 8
    for (uint row = 0; row < ROWS; ++row) {
      const uint index = row * GROUP_SIZE + get_local_id(0);
      const Vector items = load_aligned(tile, index);
      const Vector next =
          terms_of(items, term == product ? load_aligned(factors, index) : items, term);
      totals = COMBINE(totals, next);
    }
  } else {
#ifdef SUM
    const T filler = 0;
#else
    const T filler = tile[0];  // a repeat changes no minimum or maximum
#endif
    for (uint index = get_local_id(0); index * WIDTH < length; index += GROUP_SIZE) {
      const Vector next = terms_of(load_guarded(tile, index, length, filler),
                                   load_guarded(factors, index, length, filler), term);
      totals = COMBINE(totals, next);
    }
  }
  return reduce_lanes(totals);
}

// Writes one result a tile, of which none is empty. Without a product, `factors` is `input`.
TILE_KERNEL void transform_tiles(global const T* input, ulong input_first, global const T* factors,
                                 ulong factors_first, ulong count, int term, T identity,
                                 global T* results, ulong results_first) {
  local T totals[GROUP_SIZE];
  const T total =
      reduce_own_terms(input + input_first + tile_start(), factors + factors_first + tile_start(),
                       tile_length(count), (enum Term)term, identity);
  reduce_group(total, totals, results + results_first);
}
