#pragma once

#include "kernels/sort/cuda/large/buckets/parts.cuh"

namespace peakline::detail::radix::large {

/// Loads a tile of a part from its pieces, in their order. Each warp works alone on its span.
/// `find`, `fetch` and `load` each need the reads of the step before, so other work goes between.
template <unsigned Threads, unsigned Items>
class Gather {
  static_assert(Items <= warp_size);

 public:
  static constexpr unsigned span = Items * warp_size;
  static constexpr unsigned tile_size = Threads * Items;

  /// A part past the last is empty.
  __device__ void find(const PartIndex& index, unsigned which, unsigned tile) {
    which_ = which;
    tile_ = tile;
    found_ = 0;
    if (which < index.count && index.parts == nullptr) {
      found_ = lane_index() == 1 ? index.span : 0;
    } else if (which < index.count) {
      // A word a lane: the compiler would wait here for a read that all lanes share.
      const Part& part = index.parts[which];
      const unsigned& piece = index.first_pieces[which * index.most_spans + span_first() / span];
      // NOLINTNEXTLINE(readability-avoid-nested-conditional-operator): or the kernels spill
      found_ = *(lane_index() == 0 ? &part.begin : lane_index() == 1 ? &part.size : &piece);
    }
  }

  __device__ void fetch(const PartIndex& index) {
    part_ = {cu::shuffle(found_, 0), cu::shuffle(found_, 1)};
    piece_ = which_ * index.most_pieces + cu::shuffle(found_, 2);
    if (index.parts == nullptr) {
      window_ = {lane_index() == 0 ? 0 : part_.size, 0};
    } else if (span_first() < part_.size) {
      window_ = index.pieces[piece_ + lane_index()];
    }
  }

  /// Calls `take(item, key, value)` for each of the thread's items.
  template <class Key, class Value, class Take>
  __device__ void load(const PartIndex& index, Arrays<Key, Value> from, Key padding,
                       const Take& take) {
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
      take(i, padding, Value{});
    }
    if (span_first() >= part_.size) {
      return;
    }
    const int end = static_cast<int>(min(part_.size - span_first(), span));
    while (true) {
      const int start = max(static_cast<int>(window_.start - span_first()), 0);
      const unsigned lanes_past = __ballot_sync(all_lanes, start >= end ? 1 : 0);
      const unsigned pieces = lowest_bit(lanes_past | 1U << (warp_size - 1));
      load_pieces(mark_starts(lane_index() <= pieces ? min(start, end) : span), pieces, from, take);
      if (lanes_past != 0) {
        return;
      }
      piece_ += pieces;
      window_ = index.pieces[piece_ + lane_index()];
    }
  }

  [[nodiscard]] __device__ Part part() const { return part_; }

  /// The tile's stretch of the sorted array.
  [[nodiscard]] __device__ Part tile() const {
    const unsigned first = tile_ * tile_size;
    return {part_.begin + first, min(part_.size - min(first, part_.size), tile_size)};
  }

 private:
  [[nodiscard]] __device__ unsigned span_first() const { return tile_ * tile_size + warp_ * span; }

  /// Returns a word for each row, with a bit for each lane's `start` that is inside the span.
  __device__ static const unsigned* mark_starts(unsigned start) {
    alignas(uint4) __shared__ unsigned marks[Threads];
    unsigned* rows = &marks[warp_index() * warp_size];
    __syncwarp();
    rows[lane_index()] = 0;
    __syncwarp();
    if (start < span) {
      atomicOr(&rows[start / warp_size], 1U << start % warp_size);
    }
    __syncwarp();
    return rows;
  }

  template <class Key, class Value, class Take>
  __device__ void load_pieces(const unsigned* starts, unsigned pieces, Arrays<Key, Value> from,
                              const Take& take) const {
    const unsigned lanes_so_far = ~(~1U << lane_index());
    const unsigned first = span_first() + lane_index();
    unsigned last_piece = ~0U;
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
      const unsigned piece = last_piece + __popc(starts[i] & lanes_so_far);
      const auto source = static_cast<int>(cu::shuffle(window_.shift, piece) + first);
      last_piece += __popc(starts[i]);
      if (piece < pieces) {
        if constexpr (has_values<Value>) {
          take(i, (from.keys + source)[i * warp_size], (from.values + source)[i * warp_size]);
        } else {
          take(i, (from.keys + source)[i * warp_size], Value{});
        }
      }
    }
  }

  unsigned warp_ = cu::shuffle(warp_index(), 0);  ///< so that the compiler knows it is uniform
  Part part_{};
  unsigned which_ = 0;
  unsigned tile_ = 0;
  unsigned found_ = 0;
  unsigned piece_ = 0;
  Piece window_{};  ///< a lane holds one piece, from `piece_` on
};

}  // namespace peakline::detail::radix::large
