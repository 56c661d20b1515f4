#pragma once

#include <bit>

#include "kernels/sort/cuda/sample_sort/block.cuh"

namespace peakline::detail::sample_sort {

enum class Outcome : std::uint8_t { sorted, refused, probes_are_equal };

/// The first try, which cuts the range of a few probes into buckets of one width.
///
/// A few lanes fetch each piece straight into their registers. If any piece is too long for that,
/// its tile's block refuses, and since every bucket hears from every tile, all blocks give up.
template <class Shape>
class EvenRound {
  using Key = Shape::Key;

 public:
  __device__ EvenRound(const Job<Key>& job, const Exchange<Shape>& exchange, Block<Shape>& block,
                       unsigned launch)
      : job_(job), exchange_(exchange), block_(block), launch_(launch) {}

  /// Unless it has sorted the keys, it has written no output.
  __device__ Outcome sort() const {
    const Key probe = job_.input[probed_position(job_.count, threadIdx.x, log_threads)];
    Tile<Shape> tile(job_, exchange_);
    exchange_.prefetch_posts();
    block_.clear();
    const Key code = job_.code.encode(probe);
    const Range<Key> seen = Range<Key>{code, code}.template of_block<Shape::threads>();
    if (seen.low == seen.high) {
      return Outcome::probes_are_equal;
    }
    // Keys beyond the probes crowd the end bins, so the range gains eight gaps on each side.
    const EvenCuts<Key> cuts(seen.widened((seen.high - seen.low) / (Shape::threads / 8)),
                             gridDim.x);
    return send(tile, cuts) && receive(cuts) ? Outcome::sorted : Outcome::refused;
  }

 private:
  static constexpr unsigned log_threads = std::countr_zero(Shape::threads);
  static constexpr unsigned items = Shape::bucket_items;
  static constexpr unsigned width = Shape::posts_keys ? 1 : sizeof(uint2) / sizeof(Key);
  static constexpr std::uint16_t refusal = 0xFFFF;

  /// Of those that fetch a piece together, `width` neighbours each.
  [[nodiscard]] __device__ unsigned log_lanes() const { return log_threads - exchange_.log_blocks; }

  __device__ bool send(Tile<Shape>& tile, const EvenCuts<Key>& cuts) const {
    tile.encode(job_.code);
#pragma unroll
    for (unsigned i = 0; i < Shape::tile_items; ++i) {
      tile.buckets[i] = cuts(tile.words[i]);
    }
    if (!block_.partition.count(tile, (items << log_lanes()) - (width - 1))) {
      exchange_.post(launch_, even_round, {.begin = refusal, .size = 0});
      return false;
    }
    const Piece piece = block_.partition.scan();
    if constexpr (Shape::posts_keys) {
      exchange_.post(launch_, even_round, piece);
    }
    Key* words = block_.sorter.words();
    block_.partition.scatter(tile, words);
    if constexpr (Shape::posts_keys) {
      exchange_.post_keys(launch_, words);
    } else {
      exchange_.send(launch_, even_round, words, piece);
    }
    return true;
  }

  __device__ bool receive(const EvenCuts<Key>& cuts) const {
    const unsigned tile = threadIdx.x >> log_lanes();
    const unsigned lane = threadIdx.x - (tile << log_lanes());
    const auto [round, piece] =
        exchange_.board.await(launch_, exchange_.piece_word(tile, blockIdx.x), Piece{});
    __syncwarp();
    const bool is_refused = round != even_round || piece.begin == refusal;
    const unsigned size = is_refused ? 0 : piece.size;

    Share<Shape> share;
    if constexpr (Shape::posts_keys) {
      share.end = positions_below(size, lane);
      share.skips_first = false;
      share.rows = cu::warp_reduce(share.end, cu::Max<unsigned>{});
      await_keys<0, items / 2>(share, tile, piece.begin + lane);
      if (share.rows > items / 2) {
        await_keys<items / 2, items>(share, tile, piece.begin + lane);
      }
    } else {
      fetch_keys(share, tile * exchange_.tile_size + piece.begin, size, lane);
    }
    block_.sorter.count(share, cuts.finer(BucketSort<Shape>::bins));
    if (__syncthreads_or(is_refused ? 1 : 0) != 0) {
      return false;
    }
    block_.sorter.finish(job_, share, lane == 0 ? piece.begin : 0);
    return true;
  }

  /// How many of `size` positions fall to `lane`, when a piece's lanes take turns.
  [[nodiscard]] __device__ unsigned positions_below(unsigned size, unsigned lane) const {
    return (size + (1U << log_lanes()) - 1 - lane) >> log_lanes();
  }

  /// The first read may start a word before the piece, and the last end a word after it.
  __device__ void fetch_keys(Share<Shape>& share, unsigned begin, unsigned size,
                             unsigned lane) const {
    static_assert(width <= 2);
    using Words = Group<Key, width>;
    const unsigned reach = size == 0 ? 0 : begin % width + size;
    share.end = positions_below(reach / width, lane);
    if constexpr (width == 2) {
      share.end += positions_below((reach + 1) / width, lane);
    }
    share.skips_first = lane == 0 && begin % width != 0;
    share.rows = cu::warp_reduce(share.end, cu::Max<unsigned>{});
    const Words* from = reinterpret_cast<const Words*>(exchange_.tiles) + (begin / width + lane);
    exchange_.acquire();
#pragma unroll
    for (unsigned i = 0; i < items; i += width) {
      const Words words = i < share.end ? from[i / width << log_lanes()] : Words{};
#pragma unroll
      for (unsigned j = 0; j < width; ++j) {
        share.words[i + j] = words.words[j];
      }
    }
  }

  /// A lane with no item reads its piece's post again, so that the loads go out together.
  template <unsigned Begin, unsigned End>
  __device__ void await_keys(Share<Shape>& share, unsigned tile, unsigned position) const {
    const unsigned posted = exchange_.piece_word(tile, blockIdx.x & ~(Board::words_for<Key> - 1));
    bool is_missing = true;
    while (is_missing) {
      is_missing = false;
#pragma unroll
      for (unsigned i = Begin; i < End; ++i) {
        const unsigned word = exchange_.key_word(tile, position + (i << log_lanes()));
        const auto entry = exchange_.board.peek(launch_, share.holds(i) ? word : posted, Key{0});
        share.words[i] = entry.value;
        is_missing |= entry.status == Board::Status::empty;
      }
    }
    __syncwarp();
  }

  const Job<Key>& job_;
  const Exchange<Shape>& exchange_;
  Block<Shape>& block_;
  unsigned launch_;
};

}  // namespace peakline::detail::sample_sort
