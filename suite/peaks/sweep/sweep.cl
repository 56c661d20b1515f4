// The host defines TILE_TEXELS, and FROM_IMAGE to read an image. A texel is 16 bytes.

#ifdef FROM_IMAGE

#define SOURCE read_only image2d_t source
typedef uint4 Sums;

constant sampler_t nearest_texel =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

Sums tile_sums(SOURCE, ulong first, uint tile, uint stride, uint size_bits) {
  const uint width_bits = (size_bits + 1) / 2;
  Sums sums = 0;
  for (uint row = 0; row < TILE_TEXELS; row += GROUP_SIZE) {
    const uint read = tile * TILE_TEXELS + row + get_local_id(0);
    const uint texel = read * stride & ((1U << size_bits) - 1);
    const int2 place = (int2)(texel & ((1U << width_bits) - 1), texel >> width_bits);
    sums += as_uint4(read_imagef(source, nearest_texel, place));
  }
  return sums;
}

#elif GROUP_SIZE == 1

#define SOURCE global const uint16* source
typedef uint16 Sums;

// A CPU loads several vectors a clock, so they go to separate sums.
Sums tile_sums(SOURCE, ulong first, uint tile, uint stride, uint size_bits) {
  source += first / 16 + (ulong)tile * (TILE_TEXELS / 4);
  Sums a = 0, b = 0, c = 0, d = 0;
#pragma unroll 2
  for (uint index = 0; index < TILE_TEXELS / 4; index += 4) {
    a += source[index];
    b += source[index + 1];
    c += source[index + 2];
    d += source[index + 3];
  }
  return a + b + (c + d);
}

#else

#define SOURCE global const uint4* restrict source
typedef uint4 Sums;

Sums tile_sums(SOURCE, ulong first, uint tile, uint stride, uint size_bits) {
  return (source + first / 4)[tile * TILE_TEXELS + (uint)get_local_id(0)];
}

#endif

typedef struct {
  uint first, tiles, start, step;
} Route;

kernel void sweep_tiles(SOURCE, ulong source_first, global const Route* routes, ulong routes_first,
                        global uint* sums, ulong sums_first, uint passes, uint stride,
                        uint size_bits) {
  const Route route = routes[routes_first + get_group_id(0)];
  uint tile = route.start;
  union {
    Sums vector;
    uint lanes[sizeof(Sums) / 4];
  } totals;
  totals.vector = 0;
#if GROUP_SIZE > 1
#pragma unroll 16
#endif
  for (uint left = route.tiles * passes; left > 0; --left) {
    totals.vector += tile_sums(source, source_first, route.first + tile, stride, size_bits);
    tile = min(tile + route.step, tile + route.step - route.tiles);
  }
  uint total = 0;
  for (uint lane = 0; lane < sizeof(Sums) / 4; ++lane) {
    total += totals.lanes[lane];
  }
  local uint partial[GROUP_SIZE];
  write_group_sum(total, partial, sums + sums_first);
}
