#pragma once

#include "kernels/lu/cuda/chain.cuh"
#include "kernels/lu/cuda/slab_copy.cuh"
#include "kernels/lu/cuda/warp_product.cuh"
#include "support/arithmetic.hpp"

namespace peakline::detail::lu_kernels {

/// C -= AB for each matrix.
template <class T>
struct Product {
  View<const T> a;
  View<const T> b;
  View<T> c;
  unsigned rows;
  unsigned columns;
  unsigned depth;
};

/// A block's tile, its warps' tiles, and the blocks that share a multiprocessor.
template <class T, unsigned Rows, unsigned Columns, unsigned WarpRows, unsigned WarpColumns,
          unsigned Resident>
struct ProductShape {
  using Warp = WarpProduct<T, WarpRows, WarpColumns>;
  static constexpr unsigned rows = Rows;
  static constexpr unsigned columns = Columns;
  static constexpr unsigned threads = Rows / WarpRows * (Columns / WarpColumns) * warp_size;
  static constexpr unsigned resident = Resident;
  static constexpr unsigned stages = 3;

  struct Slab {
    T a[slab_depth * padded<T>(Rows)];
    T b[Columns * padded<T>(slab_depth)];
  };
  static constexpr std::size_t shared_bytes = stages * sizeof(Slab);

  __device__ static unsigned warp_row() { return warp_index() % (Rows / WarpRows) * WarpRows; }
  __device__ static unsigned warp_column() {
    return warp_index() / (Rows / WarpRows) * WarpColumns;
  }
};

/// The block copies `Rows` by `Columns` elements, of which the matrix has `rows` by `columns`.
template <unsigned Items, unsigned Threads, unsigned Rows, unsigned Columns, class T>
__device__ void start_tile(T* to, const T* from, std::size_t leading, unsigned rows,
                           unsigned columns) {
  constexpr unsigned threads_a_column = Rows / Items;
  constexpr unsigned columns_at_once = Threads / threads_a_column;
  static_assert(Threads % threads_a_column == 0 && Columns % columns_at_once == 0);
  const unsigned row = threadIdx.x % threads_a_column * Items;
  const unsigned column = threadIdx.x / threads_a_column;
  const unsigned valid = min(rows - min(rows, row), Items);
  to += column * padded<T>(Rows) + row;
  from += column * leading + row;
#pragma unroll
  for (unsigned i = 0; i < Columns; i += columns_at_once, from += columns_at_once * leading) {
    start_copy<Items>(to + i * padded<T>(Rows), from, column + i < columns ? valid : 0);
  }
}

/// How a product is cut into tiles. Blocks go down a strip of rows before they move right, so that
/// the strip's part of A stays in L2.
struct Tiling {
  static constexpr unsigned strip_tiles = 16;

  unsigned down;
  unsigned across;

  struct Place {
    unsigned matrix;
    unsigned row;
    unsigned column;
  };

  [[nodiscard]] __device__ Place of_block() const {
    const unsigned tile = blockIdx.x % (down * across);
    const unsigned first = tile / (strip_tiles * across) * strip_tiles;
    const unsigned height = min(down - first, unsigned{strip_tiles});
    const unsigned in_strip = tile - first * across;
    return {blockIdx.x / (down * across), first + in_strip % height, in_strip / height};
  }
};

/// The part of one matrix's product that this block computes.
template <class Shape, class T>
__device__ Product<T> own_tile(Product<T> all, Tiling tiling) {
  const Tiling::Place place = tiling.of_block();
  const unsigned row = place.row * Shape::rows;
  const unsigned column = place.column * Shape::columns;
  all.a.corner = all.a.at(place.matrix, row, 0);
  all.b.corner = all.b.at(place.matrix, 0, column);
  all.c.corner = all.c.at(place.matrix, row, column);
  all.rows -= row;
  all.columns -= column;
  return all;
}

/// Calls `whole(pack, address)` for the lane's Packs of C, or where one cannot move as such,
/// `single(item, address)` for the items that the matrix has.
template <class Shape, unsigned Items, class T, class Whole, class Single>
__device__ void for_each_of_c(const Product<T>& tile, typename Shape::Warp& sums, Whole whole,
                              Single single) {
  T* corner = tile.c.at(0, Shape::warp_row(), Shape::warp_column());
  if (Items > 1 && tile.rows >= Shape::rows && tile.columns >= Shape::columns) {
    sums.for_each_pack([&](Pack<T>& pack, unsigned row, unsigned column) {
      whole(pack, corner + column * tile.c.leading + row);
    });
    return;
  }
  sums.for_each_pack([&](Pack<T>& pack, unsigned row, unsigned column) {
#pragma unroll
    for (unsigned i = 0; i < Pack<T>::size; ++i) {
      if (Shape::warp_row() + row + i < tile.rows && Shape::warp_column() + column < tile.columns) {
        single(pack.items[i], corner + column * tile.c.leading + row + i);
      }
    }
  });
}

template <class T>
__device__ Pack<T> negated(Pack<T> pack) {
#pragma unroll
  for (T& item : pack.items) {
    item = 0 - item;
  }
  return pack;
}

/// `Items` is a Pack's size if all three are aligned, and else 1.
template <class Shape, unsigned Items, class T>
__global__ void __launch_bounds__(Shape::threads, Shape::resident)
    subtract_product(Product<T> product, Tiling tiling, Turn turn) {
  // NOLINTNEXTLINE(*-avoid-non-const-global-variables): it is the block's own
  extern __shared__ uint4 shared[];
  auto* slabs = reinterpret_cast<Shape::Slab*>(shared);
  const Product<T> tile = own_tile<Shape>(product, tiling);
  const auto start_slab = [&](unsigned stage, unsigned k) {
    if (k < tile.depth) {
      start_tile<Items, Shape::threads, Shape::rows, slab_depth>(
          slabs[stage].a, tile.a.at(0, 0, k), tile.a.leading, tile.rows, tile.depth - k);
      start_tile<Items, Shape::threads, slab_depth, Shape::columns>(
          slabs[stage].b, tile.b.at(0, k, 0), tile.b.leading, tile.depth - k, tile.columns);
    }
    end_slab();
  };
  constexpr unsigned ahead = Shape::stages - 1;

  begin_turn(turn);
#pragma unroll
  for (unsigned stage = 0; stage < ahead; ++stage) {
    start_slab(stage, stage * slab_depth);
  }
  typename Shape::Warp sums{};
  for_each_of_c<Shape, Items>(
      tile, sums, [](Pack<T>& pack, const T* from) { pack = Pack<T>::at(from); },
      [](T& item, const T* from) { item = *from; });
  sums.for_each_pack([](Pack<T>& pack, unsigned, unsigned) { pack = negated(pack); });

  unsigned stage = 0;
  for (unsigned k = 0; k < tile.depth; k += slab_depth) {
    await_slab<ahead - 1>();
    start_slab(stage == 0 ? ahead : stage - 1, k + ahead * slab_depth);
    sums.template add_slab<padded<T>(Shape::rows)>(
        slabs[stage].a + Shape::warp_row(),
        slabs[stage].b + Shape::warp_column() * padded<T>(slab_depth));
    stage = stage == ahead ? 0 : stage + 1;
  }

  for_each_of_c<Shape, Items>(
      tile, sums, [](const Pack<T>& pack, T* to) { Pack<T>::at(to) = negated(pack); },
      [](T item, T* to) { *to = 0 - item; });
  end_turn(turn);
}

template <class Shape, class T>
void launch_tiles(const Chain& chain, const Product<T>& product, std::size_t batch, Turn turn) {
  const bool is_aligned =
      product.a.is_aligned() && product.b.is_aligned() && product.c.is_aligned();
  const auto kernel =
      is_aligned ? subtract_product<Shape, Pack<T>::size, T> : subtract_product<Shape, 1, T>;
  const Tiling tiling{.down = static_cast<unsigned>(divide_up(product.rows, Shape::rows)),
                      .across = static_cast<unsigned>(divide_up(product.columns, Shape::columns))};
  chain.launch(kernel,
               {.blocks = batch * tiling.down * tiling.across,
                .threads = Shape::threads,
                .shared_bytes = Shape::shared_bytes},
               product, tiling, turn);
}

template <class T>
void launch_product(const Chain& chain, const Product<T>& product, std::size_t batch,
                    Turn turn = Turn::after) {
  // On an H100, 128 by 64 with two blocks a multiprocessor is 11% faster than 128 by 128 with one.
  using Large = ProductShape<T, 128, 64, 64, 32, sizeof(T) == 8 ? 2 : 3>;
  using Small = ProductShape<T, 64, 32, 32, 16, 4>;
  constexpr unsigned shallow = 64;  // up to this depth a product is bound by memory
  const std::size_t large_tiles =
      batch * (product.rows / Large::rows) * (product.columns / Large::columns);
  if (product.depth > shallow && large_tiles >= chain.gpu().multiprocessors &&
      Large::shared_bytes <= chain.gpu().shared_bytes) {
    launch_tiles<Large>(chain, product, batch, turn);
  } else if (product.rows != 0 && product.columns != 0 && product.depth != 0) {
    launch_tiles<Small>(chain, product, batch, turn);
  }
}

}  // namespace peakline::detail::lu_kernels
