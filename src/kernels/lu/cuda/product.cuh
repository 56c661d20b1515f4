#pragma once

#include "kernels/lu/cuda/chain.cuh"
#include "kernels/lu/cuda/slab_copy.cuh"
#include "kernels/lu/cuda/warp_product.cuh"
#include "support/arithmetic.hpp"

namespace peakline::detail::lu_kernels {

/// The depth of the parts of A and B that are in shared memory together.
inline constexpr unsigned slab_depth = 16;

/// C -= AB for each matrix.
template <class T>
struct Product {
  View<const T> a;
  View<const T> b;
  View<T> c;
  unsigned rows;
  unsigned columns;
  unsigned depth;

  /// One matrix's, from that element of C on.
  [[nodiscard]] __device__ Product from(unsigned matrix, unsigned row, unsigned column) const {
    Product part = *this;
    part.a.corner = a.at(matrix, row, 0);
    part.b.corner = b.at(matrix, 0, column);
    part.c.corner = c.at(matrix, row, column);
    part.rows -= row;
    part.columns -= column;
    return part;
  }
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

    [[nodiscard]] __device__ auto read(unsigned depth) const {
      return Warp::read(a + depth * padded<T>(Rows) + warp_row(), padded<T>(Rows),
                        b + warp_column() * padded<T>(slab_depth) + depth, padded<T>(slab_depth));
    }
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

/// The warp's part of the tile at the product's corner.
template <class Shape, class T>
__device__ Tile<T> own_part(const Product<T>& tile) {
  return {tile.c.at(0, Shape::warp_row(), Shape::warp_column()), tile.c.leading,
          tile.rows - min(tile.rows, Shape::warp_row()),
          tile.columns - min(tile.columns, Shape::warp_column()), tile.c.is_aligned()};
}

template <class Shape, class T>
__device__ void subtract_any_tile(const Product<T>& tile) {
  auto* slabs = dynamic_shared<typename Shape::Slab>();
  const bool is_aligned = tile.a.is_aligned() && tile.b.is_aligned();
  const auto start_by = [&]<unsigned Items>(Shape::Slab& slab, unsigned k) {
    start_tile<Items, Shape::threads, Shape::rows, slab_depth>(
        slab.a, tile.a.at(0, 0, k), tile.a.leading, tile.rows, tile.depth - k);
    start_tile<Items, Shape::threads, slab_depth, Shape::columns>(
        slab.b, tile.b.at(0, k, 0), tile.b.leading, tile.depth - k, tile.columns);
  };
  const auto start_slab = [&](unsigned stage, unsigned k) {
    if (k < tile.depth && is_aligned) {
      start_by.template operator()<Pack<T>::size>(slabs[stage], k);
    } else if (k < tile.depth) {
      start_by.template operator()<1>(slabs[stage], k);
    }
    end_slab();
  };
  constexpr unsigned ahead = Shape::stages - 1;

#pragma unroll 1
  for (unsigned stage = 0; stage < ahead; ++stage) {
    start_slab(stage, stage * slab_depth);
  }
  const Tile<T> own = own_part<Shape>(tile);
  typename Shape::Warp sums{};
  sums.load(own);
  unsigned stage = 0;
  for (unsigned k = 0; k < tile.depth; k += slab_depth) {
    await_slab<ahead - 1>();
    start_slab(stage == 0 ? ahead : stage - 1, k + ahead * slab_depth);
#pragma unroll
    for (unsigned depth = 0; depth < slab_depth; depth += Shape::Warp::Factors::depth) {
      sums.subtract(slabs[stage].read(depth));
    }
    stage = stage == ahead ? 0 : stage + 1;
  }
  sums.store(own);
}

/// Copies a whole, aligned tile's slabs in turn, with next to no arithmetic on addresses.
template <class Shape, class T>
class SlabFeed {
 public:
  __device__ explicit SlabFeed(const Product<T>& tile)
      : a_(tile.a.at(0, a_row(), a_column())),
        b_(tile.b.at(0, b_row(), b_column())),
        a_leading_(tile.a.leading),
        b_leading_(tile.b.leading),
        left_(static_cast<int>(tile.depth / slab_depth)) {}

  __device__ void start(Shape::Slab& slab) {
    const bool wanted = left_-- > 0;
#pragma unroll
    for (unsigned row = 0; row < Shape::rows; row += a_lanes * Pack<T>::size) {
      start_pack(wanted, slab.a + a_column() * padded<T>(Shape::rows) + a_row() + row, a_ + row);
    }
#pragma unroll
    for (unsigned column = 0; column < Shape::columns; column += Shape::threads / b_lanes) {
      start_pack(wanted, slab.b + (b_column() + column) * padded<T>(slab_depth) + b_row(),
                 b_ + column * b_leading_);
    }
    end_slab();
    a_ += slab_depth * a_leading_;
    b_ += slab_depth;
  }

 private:
  // The lanes that share a column.
  static constexpr unsigned a_lanes = Shape::threads / slab_depth;
  static constexpr unsigned b_lanes = slab_depth / Pack<T>::size;

  __device__ static unsigned a_row() { return threadIdx.x % a_lanes * Pack<T>::size; }
  __device__ static unsigned a_column() { return threadIdx.x / a_lanes; }
  __device__ static unsigned b_row() { return threadIdx.x % b_lanes * Pack<T>::size; }
  __device__ static unsigned b_column() { return threadIdx.x / b_lanes; }

  const T* a_;
  const T* b_;
  std::size_t a_leading_;
  std::size_t b_leading_;
  int left_;
};

/// One block keeps the matrix units busy here, while the other on its multiprocessor waits for
/// memory. A slab's last factors are multiplied after the next barrier, which hides the first
/// reads.
template <class Shape, class T>
__device__ void subtract_whole_tile(const Product<T>& tile) {
  using Factors = Shape::Warp::Factors;
  constexpr unsigned ahead = Shape::stages - 1;
  constexpr unsigned last = slab_depth - Factors::depth;
  auto* slabs = dynamic_shared<typename Shape::Slab>();
  SlabFeed<Shape, T> feed(tile);
#pragma unroll
  for (unsigned stage = 0; stage < ahead; ++stage) {
    feed.start(slabs[stage]);
  }
  const Tile<T> own = own_part<Shape>(tile);
  typename Shape::Warp sums{};
  sums.load_once(own);
  Factors held;
  const auto take = [&](unsigned stage, bool holds) {
    await_slab<ahead - 1>();
    const Factors first = slabs[stage].read(0);
    if (holds) {
      sums.subtract(held);
    }
    feed.start(slabs[stage == 0 ? ahead : stage - 1]);
    sums.subtract(first);
#pragma unroll
    for (unsigned depth = Factors::depth; depth < last; depth += Factors::depth) {
      sums.subtract(slabs[stage].read(depth));
    }
    held = slabs[stage].read(last);
  };
  take(0, false);
#pragma unroll 1
  for (unsigned k = slab_depth, stage = 1; k < tile.depth; k += slab_depth) {
    take(stage, true);
    stage = stage == ahead ? 0 : stage + 1;
  }
  sums.subtract(held);
  sums.store_once(own);
}

/// The block subtracts the tile at the product's corner.
template <class Shape, class T>
__device__ void subtract_tile(const Product<T>& tile) {
  if constexpr (Shape::rows > 64) {
    if (tile.a.is_aligned() && tile.b.is_aligned() && tile.c.is_aligned() &&
        tile.rows >= Shape::rows && tile.columns >= Shape::columns &&
        tile.depth % slab_depth == 0) {
      subtract_whole_tile<Shape>(tile);
      return;
    }
  }
  subtract_any_tile<Shape>(tile);
}

template <class Shape, class T>
__global__ void __launch_bounds__(Shape::threads, Shape::resident)
    subtract_product(Product<T> product, Tiling tiling, Turn turn) {
  const Tiling::Place place = tiling.of_block();
  begin_turn(turn);
  subtract_tile<Shape>(
      product.from(place.matrix, place.row * Shape::rows, place.column * Shape::columns));
  end_turn(turn);
}

// On an H100, 128 by 64 with two blocks a multiprocessor is 11% faster than 128 by 128 with one.
template <class T>
using LargeTiles = ProductShape<T, 128, 64, 64, 32, sizeof(T) == 8 ? 2 : 3>;
template <class T>
using SmallTiles = ProductShape<T, 64, 32, 32, 16, 4>;

template <class T>
[[nodiscard]] bool suits_large_tiles(const CudaTraits& gpu, const Product<T>& product,
                                     std::size_t batch) {
  using Large = LargeTiles<T>;
  constexpr unsigned shallow = 64;  // up to this depth a product is bound by memory
  const std::size_t tiles =
      batch * (product.rows / Large::rows) * (product.columns / Large::columns);
  return product.depth > shallow && tiles >= gpu.multiprocessors &&
         Large::shared_bytes < gpu.shared_bytes;
}

template <class Shape, class T>
void launch_tiles(const Chain& chain, const Product<T>& product, std::size_t batch, Turn turn) {
  const Tiling tiling{.down = static_cast<unsigned>(divide_up(product.rows, Shape::rows)),
                      .across = static_cast<unsigned>(divide_up(product.columns, Shape::columns))};
  chain.launch(subtract_product<Shape, T>,
               {.blocks = batch * tiling.down * tiling.across,
                .threads = Shape::threads,
                .shared_bytes = Shape::shared_bytes},
               product, tiling, turn);
}

template <class T>
void launch_product(const Chain& chain, const Product<T>& product, std::size_t batch,
                    Turn turn = Turn::after) {
  if (suits_large_tiles(chain.gpu(), product, batch)) {
    launch_tiles<LargeTiles<T>>(chain, product, batch, turn);
  } else if (product.rows != 0 && product.columns != 0 && product.depth != 0) {
    launch_tiles<SmallTiles<T>>(chain, product, batch, turn);
  }
}

}  // namespace peakline::detail::lu_kernels
