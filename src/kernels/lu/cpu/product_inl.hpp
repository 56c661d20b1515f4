// C -= L U in register tiles. Each element takes its products one at a time and in order, so its
// bits do not depend on how the work is cut up.
//
// L is packed in slivers: for each step of the depth, a tile's vectors of rows. U is packed in
// strips: for each step, one vector of columns.

#if defined(PEAKLINE_KERNELS_LU_CPU_PRODUCT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEAKLINE_KERNELS_LU_CPU_PRODUCT_INL
#undef PEAKLINE_KERNELS_LU_CPU_PRODUCT_INL
#else
#define PEAKLINE_KERNELS_LU_CPU_PRODUCT_INL
#endif

#include <algorithm>
#include <cstddef>

#include "kernels/cpu/vector_inl.hpp"
#include "kernels/lu/cpu/plan.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

inline constexpr std::size_t tile_vectors = 3;

template <class T>
inline constexpr std::size_t tile_rows = tile_vectors * lanes<T>;

/// A tile fills three quarters of the registers, of which AVX-512 has twice as many.
template <class T>
inline constexpr std::size_t tile_columns =
    std::min<std::size_t>(lanes<T>, lanes<float> == 16 ? 8 : 4);

template <class T>
HWY_INLINE T* strip_column(T* strips, std::size_t depth, std::size_t j) {
  constexpr std::size_t width = lanes<std::remove_const_t<T>>;
  return strips + j / width * depth * width + j % width;
}

HWY_INLINE void prefetch_to_l2(const void* address) { __builtin_prefetch(address, 0, 2); }

template <class T>
HWY_INLINE void prefetch_tile_column(const T* column) {
  constexpr std::size_t line = 64 / sizeof(T);
  for (std::size_t i = 0; i < tile_rows<T>; i += line) {
    prefetch_to_l2(column + i);
  }
  prefetch_to_l2(column + tile_rows<T> - 1);  // it may straddle one more line
}

/// Left alone, GCC reorders a tile's steps, runs out of registers, and loads each vector again for
/// each column: 41 GFLOP/s in place of 45 on a Zen 3 core.
template <class V>
HWY_INLINE void keep_in_register([[maybe_unused]] V& vector) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  asm volatile("" : "+v"(vector.raw));
#endif
}

/// One step of a tile's depth.
template <class T, std::size_t Vectors>
HWY_INLINE void subtract_outer_product(Vec<T> (&sums)[tile_columns<T>][Vectors], const T* vectors,
                                       std::size_t vector_gap, const T* scalars) {
  Vec<T> loaded[Vectors];
  for (std::size_t v = 0; v < Vectors; ++v) {
    loaded[v] = hn::Load(tag<T>, vectors + v * vector_gap);
    keep_in_register(loaded[v]);
  }
  for (std::size_t j = 0; j < tile_columns<T>; ++j) {
    const Vec<T> scalar = hn::Set(tag<T>, scalars[j]);
    for (std::size_t v = 0; v < Vectors; ++v) {
      sums[j][v] = hn::NegMulAdd(loaded[v], scalar, sums[j][v]);
      keep_in_register(sums[j][v]);
    }
  }
}

/// Rows that do not fill their last vector get one that ends with them, and so starts early.
template <class T>
void pack_slivers(Block<const T> l, std::size_t rows, std::size_t depth, T* slivers) {
  constexpr std::size_t streams = lu_tuning::leaf_columns;
  for (std::size_t first = 0; first < depth; first += streams) {
    for (std::size_t row = 0; row < rows; row += tile_rows<T>) {
      for (std::size_t k = first; k < first + streams; ++k) {
        for (std::size_t i = 0; i < tile_rows<T>; i += lanes<T>) {
          const T* end = l.column(k) + std::min(row + i + lanes<T>, rows);
          hn::Store(hn::LoadU(tag<T>, end - lanes<T>), tag<T>,
                    slivers + row * depth + k * tile_rows<T> + i);
        }
      }
    }
  }
}

/// What a tile fetches for later ones while it works.
template <class T>
struct Ahead {
  const T* tile;        ///< the next one of C
  const char* slivers;  ///< its share of the next block of L
  std::size_t stride;   ///< the bytes of that for each `unrolled_steps`
};

inline constexpr std::size_t unrolled_steps = 4;

template <std::size_t Vectors, class T>
HWY_INLINE void update_tile(Block<T> c, std::size_t rows, std::size_t columns, const T* sliver,
                            const T* strip, std::size_t depth, Ahead<T> ahead) {
  constexpr std::size_t last = Vectors - 1;
  Vec<T> sums[tile_columns<T>][Vectors];
  for (std::size_t j = 0; j < tile_columns<T>; ++j) {
    const T* column = c.column(j < columns ? j : 0);
    for (std::size_t v = 0; v < Vectors; ++v) {
      sums[j][v] = hn::LoadU(tag<T>, v == last ? column + rows - lanes<T> : column + v * lanes<T>);
    }
  }
  for (std::size_t round = 0; round < depth / unrolled_steps; ++round) {
    if (round < tile_columns<T>) {
      prefetch_tile_column(ahead.tile);
      ahead.tile += c.leading;
    }
    prefetch_to_l2(ahead.slivers);
    ahead.slivers += ahead.stride;
    for (std::size_t step = 0; step < unrolled_steps; ++step) {
      subtract_outer_product<T>(sums, sliver, lanes<T>, strip);
      sliver += tile_rows<T>;
      strip += lanes<T>;
    }
  }
  // Only a lone vector can start above the tile. Others overlap rows that get the same values.
  const auto is_above = hn::FirstN(tag<T>, Vectors == 1 ? lanes<T> - rows : 0);
  for (std::size_t j = 0; j < tile_columns<T>; ++j) {
    if (j < columns) {
      for (std::size_t v = 0; v < last; ++v) {
        hn::StoreU(sums[j][v], tag<T>, c.column(j) + v * lanes<T>);
      }
      T* const end = c.column(j) + rows - lanes<T>;
      hn::StoreU(Vectors == 1 ? hn::IfThenElse(is_above, hn::LoadU(tag<T>, end), sums[j][last])
                              : sums[j][last],
                 tag<T>, end);
    }
  }
}

/// The sizes of a product. The depth is a multiple of `leaf_columns`.
struct Extent {
  std::size_t rows;
  std::size_t columns;
  std::size_t depth;
};

/// One block of rows. `next_slivers` is the block of L that follows it.
template <class T>
HWY_NOINLINE void update_block(Block<T> c, Extent extent, const T* slivers, const T* strips,
                               const T* next_slivers) {
  const auto [rows, columns, depth] = extent;
  const std::size_t tiles = divide_up(rows, tile_rows<T>) * divide_up(columns, tile_columns<T>);
  Ahead<T> ahead{.tile = nullptr,
                 .slivers = reinterpret_cast<const char*>(next_slivers),
                 .stride = next_slivers == slivers ? 0 : rows * unrolled_steps * sizeof(T) / tiles};
  for (std::size_t j = 0; j < columns; j += tile_columns<T>) {
    const T* strip = strip_column(strips, depth, j);
    const T* next_top = j + tile_columns<T> < columns ? &c(0, j + tile_columns<T>) : &c(rows, 0);
    for (std::size_t i = 0; i < rows; i += tile_rows<T>) {
      const std::size_t height = std::min(rows - i, tile_rows<T>);
      const T* sliver = slivers + i * depth;
      ahead.tile = i + height < rows ? &c(i + height, j) : next_top;
      if (height > 2 * lanes<T>) {
        update_tile<3>(c.from(i, j), height, columns - j, sliver, strip, depth, ahead);
      } else if (height > lanes<T>) {
        update_tile<2>(c.from(i, j), height, columns - j, sliver, strip, depth, ahead);
      } else {
        update_tile<1>(c.from(i, j), height, columns - j, sliver, strip, depth, ahead);
      }
      ahead.slivers += ahead.stride * (depth / unrolled_steps);
    }
  }
}

/// With all of L packed beforehand.
template <class T>
void subtract_packed(Block<T> c, Extent extent, const T* slivers, const T* strips) {
  for (std::size_t row = 0; row < extent.rows; row += lu_tuning::block_rows) {
    const std::size_t rows = std::min(lu_tuning::block_rows, extent.rows - row);
    const std::size_t next = row + rows < extent.rows ? row + rows : 0;
    update_block(c.from(row, 0), {rows, extent.columns, extent.depth}, slivers + row * extent.depth,
                 strips, slivers + next * extent.depth);
  }
}

/// With U in `packs`, where L goes too, block by block.
template <class T>
void subtract_product(Block<T> c, Extent extent, Block<const T> l, const Packs<T>& packs) {
  for (std::size_t row = 0; row < extent.rows; row += lu_tuning::block_rows) {
    const std::size_t rows = std::min(lu_tuning::block_rows, extent.rows - row);
    pack_slivers(l.from(row, 0), rows, extent.depth, packs.slivers);
    update_block<T>(c.from(row, 0), {rows, extent.columns, extent.depth}, packs.slivers,
                    packs.strips, packs.slivers);
  }
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
