#pragma once

// Evenly spread integers take three trips through memory: two partitions by value, and a sort of
// each bucket in shared memory. This is the host's side.

#include <algorithm>
#include <cmath>

#include "kernels/sort/cuda/large/buckets/partition.cuh"
#include "kernels/sort/cuda/large/buckets/sort_buckets.cuh"
#include "runtime/cuda/scratch_layout.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail::radix::large {

template <unsigned Threads, unsigned Items, unsigned CountersEach, unsigned Blocks>
struct BlockShape {
  static constexpr unsigned threads = Threads;
  static constexpr unsigned items = Items;
  static constexpr unsigned counters = CountersEach;
  static constexpr unsigned blocks = Blocks;  ///< on a multiprocessor
  static constexpr unsigned size = Threads * Items;
};

template <class Key, class Value>
inline constexpr bool has_buckets = item_bytes<Key, Value> <= 8;

// Chosen on an H100. A bucket's thread has registers for the next bucket's items too, since loading
// those early gains 15%.
template <class Key, class Value>
using TileShapeFor = BlockShape<512, 128 / item_bytes<Key, Value>, 12, 2>;

template <class Key, class Value>
using BucketShapeFor = std::conditional_t<
    has_values<Value>, BlockShape<256, 28, 20, 2>,
    std::conditional_t<sizeof(Key) == 4, BlockShape<256, 20, 12, 4>, BlockShape<256, 22, 28, 2>>>;

template <class Key, class Value>
class BucketPlan {
 public:
  BucketPlan() = default;

  /// Reserves memory that must start as zeros. The plan is empty where buckets cannot serve.
  BucketPlan(const CudaTraits& gpu, const Job<Key, Value>& job, ScratchLayout& zeroed) {
    const double buckets = std::max(static_cast<double>(job.count) / (fill * capacity),
                                    static_cast<double>(fewest_buckets()));
    const auto first_ways = static_cast<unsigned>(std::ceil(std::sqrt(buckets)));
    const auto second_ways = static_cast<unsigned>(std::ceil(buckets / first_ways));
    if (job.code.is_float() || first_ways > BlockTile::most_ways ||
        std::max(BlockTile::shared_bytes, BlockBucket::shared_bytes) + most_static_bytes >
            gpu.shared_bytes) {
      return;
    }
    // Of a larger part, nearly every bucket would be too large.
    const unsigned largest_part = second_ways * (capacity + capacity / 32);
    const auto count = static_cast<unsigned>(job.count);
    first_ = cut_of({.count = 1, .span = count}, count, first_ways);
    first_.largest_part = largest_part;
    first_.to.span = TileShape::items * warp_size;
    first_.to.most_spans =
        static_cast<unsigned>(round_up(largest_part, TileShape::size) / first_.to.span);
    second_ = cut_of(first_.to, largest_part, second_ways);
    second_.earlier_cuts = 1;
    second_.to.span = BucketShape::items * warp_size;
    second_.to.most_spans = BucketShape::threads / warp_size;
    in_part_ = zeroed.add<unsigned>(first_.to.count);
    in_bucket_ = zeroed.add<unsigned>(second_.to.count);
    list_ = zeroed.add<Leftovers::Entry>(second_.to.count);
  }

  [[nodiscard]] unsigned first_ways() const { return first_.ways; }

  /// The second cut's index replaces the first's, but for its parts.
  void reserve_index(ScratchLayout& layout) {
    const auto most = [&](unsigned PartIndex::* each) {
      return std::max(std::size_t{first_.to.count} * (first_.to.*each),
                      std::size_t{second_.to.count} * (second_.to.*each));
    };
    if (first_.ways != 0) {
      parts_ = layout.add<Part>(first_.to.count + second_.to.count);
      ends_ = layout.add<std::uint16_t>(most(&PartIndex::most_pieces) +
                                        std::size_t{TileEnds::interleaved} * BlockTile::most_ways);
      first_pieces_ = layout.add<unsigned>(most(&PartIndex::most_spans));
      pieces_ = layout.add<Piece>(most(&PartIndex::most_pieces) + warp_size);
    }
  }

  /// Only the first partition reads the input, and every step leaves equal keys in order.
  void queue_before_digits(CudaStream& stream, const Job<Key, Value>& job,
                           const StreamMemory& scratch, Arrays<Key, Value> spare,
                           Route<Key>* route) {
    if (first_.ways == 0) {
      return;
    }
    for (Cut* cut : {&first_, &second_}) {
      cut->ends = ends_.in(scratch);
      cut->to.parts = parts_.in(scratch) + (cut == &first_ ? 0 : first_.to.count);
      cut->to.pieces = pieces_.in(scratch);
      cut->to.first_pieces = first_pieces_.in(scratch);
    }
    second_.from = first_.to;
    leftovers_ = {second_.ways, in_part_.in(scratch), in_bucket_.in(scratch), list_.in(scratch)};
    const auto moving = [&](Arrays<Key, Value> from, Arrays<Key, Value> to) {
      return Job<Key, Value>{from, to, job.count, job.code, job.places};
    };
    const std::size_t multiprocessors = stream.traits().multiprocessors;
    const CudaGrid tiles{TileShape::blocks * multiprocessors, TileShape::threads,
                         BlockTile::shared_bytes};
    constexpr unsigned long_index_threads = 1024;
    constexpr unsigned most_blocks = 32;  // on a multiprocessor
    queue(stream, partition<Key, Value, TileShape>, tiles, job, first_, route);
    queue(stream, index_parts<Key, long_index_threads>, {first_.ways, long_index_threads}, first_,
          route);
    queue(stream, partition<Key, Value, TileShape>, tiles, moving(job.output, spare), second_,
          route);
    queue(stream, index_parts<Key, warp_size>, {most_blocks * multiprocessors, warp_size}, second_,
          route);
    queue(stream, sort_buckets<Key, Value, BucketShape>,
          {BucketShape::blocks * multiprocessors, BucketShape::threads, BlockBucket::shared_bytes},
          moving(spare, job.output), second_, leftovers_, route);
    queue_leftovers(stream, job, spare, route, /*goes_back=*/false);
  }

  void queue_after_digits(CudaStream& stream, const Job<Key, Value>& job, Arrays<Key, Value> spare,
                          const Route<Key>* route) const {
    if (first_.ways != 0) {
      queue_leftovers(stream, job, spare, route, /*goes_back=*/true);
    }
  }

 private:
  using TileShape = TileShapeFor<Key, Value>;
  using BucketShape = BucketShapeFor<Key, Value>;
  using BlockTile = PartitionTile<Key, Value, TileShape>;
  using BlockBucket = Bucket<Key, Value, BucketShape>;

  static_assert(BlockTile::most_ways <= leftover_threads);

  static constexpr unsigned capacity = BucketShape::size;
  static constexpr double fill = 0.88;

  /// A ruler may waste one way of the first cut. A pair's word has room for a narrow bucket only.
  static constexpr unsigned fewest_buckets() {
    return has_values<Value> ? std::bit_ceil(capacity) + std::bit_ceil(capacity) / 64 : 1024;
  }

  static Cut cut_of(const PartIndex& from, unsigned largest, unsigned ways) {
    const auto tiles = static_cast<unsigned>(divide_up(largest, TileShape::size));
    return {.ways = ways,
            .tile_size = TileShape::size,
            .most_tiles = tiles,
            .from = from,
            .to = {.count = from.count * ways, .most_pieces = tiles + 1}};
  }

  void queue_leftovers(CudaStream& stream, const Job<Key, Value>& job, Arrays<Key, Value> spare,
                       const Route<Key>* route, bool goes_back) const {
    queue(stream, move_leftovers<Key, Value>,
          {std::size_t{3} * stream.traits().multiprocessors, leftover_threads}, job, spare,
          leftovers_, route, goes_back);
  }

  Cut first_;
  Cut second_;
  Leftovers leftovers_{};
  ScratchLayout::Array<unsigned> in_part_{};
  ScratchLayout::Array<unsigned> in_bucket_{};
  ScratchLayout::Array<Leftovers::Entry> list_{};
  ScratchLayout::Array<Part> parts_{};
  ScratchLayout::Array<std::uint16_t> ends_{};
  ScratchLayout::Array<unsigned> first_pieces_{};
  ScratchLayout::Array<Piece> pieces_{};
};

}  // namespace peakline::detail::radix::large
