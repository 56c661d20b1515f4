#pragma once

#include "kernels/sort/cuda/sample_sort/block.cuh"
#include "kernels/sort/cuda/sample_sort/pieces.cuh"

namespace peakline::detail::sample_sort {

/// The second try, which sorts any keys. A sample chooses the buckets.
template <class Shape>
class SplitterRound {
  using Key = Shape::Key;
  using Sorter = BucketSort<Shape>;

 public:
  __device__ SplitterRound(const Job<Key>& job, const Exchange<Shape>& exchange,
                           Block<Shape>& block, unsigned launch)
      : job_(job), exchange_(exchange), block_(block), launch_(launch) {}

  __device__ void sort() const {
    __shared__ BucketTotals totals;
    if (threadIdx.x == 0) {
      totals = {};
    }
    block_.clear();
    block_.splitters.choose(job_, exchange_, launch_, block_.sorter.words());
    send();
    receive(totals);
  }

 private:
  __device__ void send() const {
    Tile<Shape> tile(job_, exchange_);
    tile.encode(job_.code);
    block_.splitters.find(tile);
    block_.partition.count(tile, ~0U);
    const Piece piece = block_.partition.scan();
    block_.partition.scatter(tile, block_.sorter.words());
    exchange_.send(launch_, splitter_round, block_.sorter.words(), piece);
  }

  __device__ void receive(BucketTotals& totals) const {
    const Pieces<Shape> pieces(exchange_, launch_);
    pieces.fetch(block_.sorter.words(), totals);
    if (const auto [first, size] = totals; size <= Shape::threads * Shape::bucket_items) {
      sort_by_counting(first, size);
    } else {
      sort_in_parts(pieces, first, size);
    }
  }

  __device__ void sort_by_counting(unsigned first, unsigned size) const {
    Share<Shape> share;
    share.end = (size + Shape::threads - 1 - threadIdx.x) / Shape::threads;
    share.skips_first = false;
    share.rows = cu::shuffle(share.end, 0);
    Range<Key> range;
    share.for_each([&](unsigned i) {
      share.words[i] = block_.sorter.words()[i * Shape::threads + threadIdx.x];
      if (share.holds(i)) {
        range.include(share.words[i]);
      }
    });
    range = range.template of_block<Shape::threads>();
    if (range.low >= range.high) {
      block_.sorter.write(job_, first, size);
      return;
    }
    block_.sorter.count(share, EvenCuts<Key>(range, Sorter::bins));
    __syncthreads();
    block_.sorter.finish(job_, share, threadIdx.x == 0 ? first : 0);
  }

  /// Nearly always there is one part. There are more if the sample has misled.
  __device__ void sort_in_parts(const Pieces<Shape>& pieces, unsigned first, unsigned size) const {
    Range<Key> part{0, ~Key{0}};
    for (unsigned done = 0; done < size; part.low = part.high + 1) {
      const unsigned found =
          size <= Sorter::capacity ? size : pieces.fetch_least(block_.sorter.words(), part);
      if (part.low != part.high) {
        merge_sort<Shape::room_items>(block_.sorter.words(), found);
      }
      for (const unsigned end = done + found; done < end;
           done = min(done + Sorter::capacity, end)) {
        block_.sorter.write(job_, first + done, min(end - done, Sorter::capacity));
      }
    }
  }

  const Job<Key>& job_;
  const Exchange<Shape>& exchange_;
  Block<Shape>& block_;
  unsigned launch_;
};

}  // namespace peakline::detail::sample_sort
