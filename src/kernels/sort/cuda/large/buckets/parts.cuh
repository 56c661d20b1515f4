#pragma once

// A partition orders each tile by itself and writes it back whole, so it needs no counts beforehand
// and writes no part of a sector. A part's items then lie in pieces, one in each tile, which the
// next step gathers.

#include <peakline/cuda/block.cuh>

#include "kernels/sort/cuda/large/queue.cuh"
#include "kernels/sort/cuda/large/rows.cuh"

namespace peakline::detail::radix::large {

/// A stretch of the sorted array.
struct alignas(8) Part {
  unsigned begin;
  unsigned size;
};

struct alignas(8) Piece {
  unsigned start;  ///< in its part
  unsigned shift;  ///< from there to where it lies, modulo 2^32
};

/// Where the parts' items lie. With no `parts`, there is one: the whole array, as it is.
struct PartIndex {
  unsigned count = 0;
  unsigned most_pieces = 0;  ///< for each part, as is `most_spans`
  unsigned span = 0;         ///< how many items a warp gathers
  unsigned most_spans = 0;
  Part* parts = nullptr;
  Piece* pieces = nullptr;           ///< never empty; one more starts at the part's size
  unsigned* first_pieces = nullptr;  ///< of each span

  [[nodiscard]] __device__ Part part(unsigned which) const {
    return parts == nullptr ? Part{0, span} : parts[which];
  }

  __device__ void add_piece(unsigned which, unsigned number, Piece piece, unsigned size) const {
    pieces[which * most_pieces + number] = piece;
#pragma unroll 1
    for (unsigned at = (piece.start + span - 1) / span;
         at * span < piece.start + size && at < most_spans; ++at) {
      first_pieces[which * most_spans + at] = number;
    }
  }
};

/// For each way, where its piece of a tile ends. The entries of a few tiles are interleaved, since
/// they are written by tile and read by way.
struct TileEnds {
  static constexpr unsigned interleaved = 4;

  std::uint16_t* first;

  __device__ std::uint16_t& operator[](unsigned way) const {
    return first[std::size_t{way} * interleaved];
  }
};

/// One partition: each of the parts `from` is cut into `ways` parts.
struct Cut {
  unsigned earlier_cuts = 0;
  unsigned ways = 0;
  unsigned tile_size = 0;
  unsigned most_tiles = 0;    ///< of a part
  unsigned largest_part = 0;  ///< that the first cut may leave
  std::uint16_t* ends = nullptr;
  PartIndex from;
  PartIndex to;

  [[nodiscard]] __device__ TileEnds ends_of(unsigned part, unsigned tile) const {
    constexpr unsigned group = TileEnds::interleaved;
    const unsigned among_all = part * most_tiles + tile;
    return {ends + std::size_t{among_all / group * ways * group + among_all % group}};
  }
};

struct PieceSums {
  unsigned items;
  unsigned pieces;
  unsigned items_of_lower_ways;

  __device__ PieceSums operator+(const PieceSums& other) const {
    return {items + other.items, pieces + other.pieces,
            items_of_lower_ways + other.items_of_lower_ways};
  }
};

/// The block lists the pieces of one of `cut.to`'s parts, and returns its size.
template <unsigned Threads>
__device__ unsigned index_part(const Cut& cut, unsigned which) {
  constexpr unsigned rows = Threads == warp_size ? 3 : 8;
  __shared__ cu::BlockScan<PieceSums, Threads> block;
  const PartIndex& index = cut.to;
  const unsigned way = which % cut.ways;
  const Part parent = cut.from.part(which / cut.ways);
  const unsigned tiles = (parent.size + cut.tile_size - 1) / cut.tile_size;

  PieceSums total{};
  for (unsigned round = 0; round < tiles; round += Threads * rows) {
    unsigned begins[rows];
    unsigned ends[rows];
#pragma unroll
    for (unsigned i = 0; i < rows; ++i) {
      const unsigned tile = round + position_of<rows>(i);
      const TileEnds tile_ends = cut.ends_of(which / cut.ways, tile);
      begins[i] = tile < tiles && way != 0 ? tile_ends[way - 1] : 0;
      ends[i] = tile < tiles ? tile_ends[way] : 0;
    }
    PieceSums sums{};
#pragma unroll
    for (unsigned i = 0; i < rows; ++i) {
      sums = sums + PieceSums{ends[i] - begins[i], ends[i] != begins[i] ? 1U : 0U, begins[i]};
    }
    constexpr cu::Sum<PieceSums> add;
    const cu::Scanned<PieceSums> warps = block.scan_warps(cu::warp_reduce(sums, add), add, {});
    sums = total + warps.exclusive;
    total = total + warps.total;
#pragma unroll
    for (unsigned i = 0; i < rows; ++i) {
      const unsigned size = ends[i] - begins[i];
      const unsigned has_piece = __ballot_sync(all_lanes, size != 0 ? 1 : 0);
      const cu::Scanned<unsigned> lanes = cu::warp_scan(size, cu::Sum<unsigned>{}, 0);
      if (size != 0) {
        const unsigned start = sums.items + lanes.exclusive;
        const unsigned tile = round + position_of<rows>(i);
        index.add_piece(which, sums.pieces + __popc(has_piece & ((1U << lane_index()) - 1)),
                        {start, parent.begin + tile * cut.tile_size + begins[i] - start}, size);
      }
      sums.items += lanes.total;
      sums.pieces += __popc(has_piece);
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) {
    index.pieces[which * index.most_pieces + total.pieces] = {total.items, 0};
    index.parts[which] = {parent.begin + total.items_of_lower_ways, total.items};
  }
  return total.items;
}

template <class Key, unsigned Threads>
__global__ void __launch_bounds__(Threads)
    index_parts(const __grid_constant__ Cut cut, Route<Key>* route) {
  follow_last_kernel();
  if (!route->goes_on_after(cut.earlier_cuts)) {
    return;
  }
  for (unsigned which = blockIdx.x; which < cut.to.count; which += gridDim.x) {
    const unsigned size = index_part<Threads>(cut, which);
    if (cut.earlier_cuts == 0 && threadIdx.x == 0) {
      atomicMax(&route->largest_part, size);
      if (size > cut.largest_part) {
        route->is_overfull = true;
      }
    }
  }
}

}  // namespace peakline::detail::radix::large
