#pragma once

// Keys whose leading digit says little, because most share a few values of it. Radix passes gain
// next to nothing on those, so they are cut at sampled pivots into a piece for each thread.

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "kernels/sort/cpu_codes.hpp"
#include "kernels/sort/cpu_radix.hpp"

namespace peakline::detail {

/// On one thread. `keys` and `output` are the same or apart.
template <class Bits>
void sort_by_vqsort(KeyCode<Bits> code, Bits* keys, Bits* output, std::size_t count) {
  using Keys = Items<Bits, NoValue>;
  static thread_local const hwy::Sorter vqsort;
  if (code.sign == 0 && code.invert == 0) {
    Keys{keys}.copy_to({output}, count);
    vqsort(output, count, hwy::SortAscending());
    return;
  }
  const CodeLoops<Bits> loops = code_loops(code);
  loops.encode(code, {keys, count}, output);
  vqsort(output, count, hwy::SortAscending());
  loops.decode(code, {output, count});
}

/// The sorted codes of a few keys, one from each equal part of the array.
template <class Bits>
class CodeSample {
 public:
  static constexpr std::size_t size = 256;

  CodeSample(KeyCode<Bits> code, const Bits* keys, std::size_t count) {
    for (std::size_t i = 0; i < size; ++i) {  // the jitter keeps it out of step with any period
      codes_[i] = code.encode(keys[(i * count + i * i * 7919 % count) / size]);
    }
    std::ranges::sort(codes_);
  }

  /// Whether it takes under a quarter of the values of the leading digit that it could.
  [[nodiscard]] bool is_skewed() const {
    const unsigned top = width_of(codes_.front() ^ codes_.back());
    const unsigned shift = top - std::min(top, widest_cpu_digit);
    std::size_t digits = 1;
    for (std::size_t i = 1; i < size; ++i) {
      digits += codes_[i] >> shift != codes_[i - 1] >> shift ? 1U : 0U;
    }
    // If one digit holds all that varies, a single pass sorts the keys however they are spread.
    return shift != 0 && digits < size / 4;
  }

  /// But not one alone, which a count of the leading digit finds sooner.
  [[nodiscard]] bool has_few_values() const {
    std::size_t values = 1;
    for (std::size_t i = 1; i < size; ++i) {
      values += codes_[i] != codes_[i - 1] ? 1U : 0U;
    }
    return values != 1 && values <= size / 4;
  }

  /// About `part` of every `whole` keys have a code up to this one.
  [[nodiscard]] Bits pivot(std::size_t part, std::size_t whole) const {
    const auto wanted = codes_.begin() + static_cast<std::ptrdiff_t>(size * part / whole);
    const auto [first, last] = std::ranges::equal_range(codes_, *wanted);
    const bool cuts_before = first != codes_.begin() && wanted - first < last - wanted;
    return cuts_before ? *wanted - 1 : *wanted;
  }

 private:
  std::array<Bits, size> codes_{};
};

template <class Bits>
class PivotSorter {
  struct Piece {
    Bits* home;
    std::size_t first;
    std::size_t count;
  };

 public:
  PivotSorter(KeyCode<Bits> code, Bits* scratch, Bits* output, std::size_t threads)
      : code_(code), scratch_(scratch), output_(output), lows_before_(threads + 1) {
    pieces_.reserve(threads);
  }

  void sort(Bits* input, std::size_t count) {
    cut({input, 0, count}, lows_before_.size() - 1);
    for_each_in_turn(pieces_.size(), [&](std::size_t index) {
      const auto [home, first, size] = pieces_[index];
      sort_by_vqsort(code_, home + first, output_ + first, size);
    });
  }

 private:
  // NOLINTNEXTLINE(misc-no-recursion): each level halves `pieces`
  void cut(const Piece& piece, std::size_t pieces) {
    if (pieces == 1 || piece.count < least_cpu_share) {
      pieces_.push_back(piece);
      return;
    }
    const Bits* keys = piece.home + piece.first;
    Bits* target = piece.home == scratch_ ? output_ : scratch_;
    const Bits pivot = CodeSample(code_, keys, piece.count).pivot(pieces / 2, pieces);
    const std::size_t lows = partition(keys, target + piece.first, piece.count, pivot);
    cut({target, piece.first, lows}, pieces / 2);
    cut({target, piece.first + lows, piece.count - lows}, pieces - pieces / 2);
  }

  /// On all threads. Returns how many keys have a code up to `pivot`; those come first.
  std::size_t partition(const Bits* keys, Bits* target, std::size_t count, Bits pivot) {
    const std::size_t shares = lows_before_.size() - 1;
    const CodeLoops<Bits> loops = code_loops(code_);
    for_each_share(count, shares, [&](std::size_t share, std::size_t first, std::size_t size) {
      lows_before_[share + 1] = loops.count_lows(code_, {keys + first, size}, pivot);
    });
    std::partial_sum(lows_before_.begin(), lows_before_.end(), lows_before_.begin());
    for_each_share(count, shares, [&](std::size_t share, std::size_t first, std::size_t size) {
      const std::size_t before = lows_before_[share];
      const std::size_t lows = lows_before_[share + 1] - before;
      loops.split(code_, {keys + first, size}, pivot, {target + before, lows},
                  {target + lows_before_.back() + first - before, size - lows});
    });
    return lows_before_.back();
  }

  KeyCode<Bits> code_;
  Bits* scratch_;
  Bits* output_;
  std::vector<std::size_t> lows_before_;  ///< each thread's share
  std::vector<Piece> pieces_;
};

}  // namespace peakline::detail
