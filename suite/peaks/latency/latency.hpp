#pragma once

// One thread follows a chain that visits every line of a working set in a scrambled order. The
// first word of each line holds the index of the next line's.

#include "peaks/peaks.hpp"

namespace peakline::suite {

struct Chase {
  Span<const Word> chain;

  /// Where the last call ended. To start there keeps a short call off the lines that one cached.
  Span<Word> place;

  Span<Word> trail;  ///< where the call began, where it ended, and the sum of what it loaded
  unsigned loads = 0;
};

struct Latency {
  std::size_t line_words;
  std::size_t lines;
  Chase chase;
  PeakKernel<Chase> kernel;

  explicit Latency(Case& setup);
  void run(Stream& stream) const { kernel(stream, chase); }
  [[nodiscard]] Work work() const { return {.amount = static_cast<double>(chase.loads)}; }
  [[nodiscard]] Mismatch check(Stream& stream) const;

 private:
  [[nodiscard]] Word word_after(std::size_t word) const;
};

/// For the CPU and CUDA.
constexpr void follow_chain(const Word* chain, Word* place, Word* trail, unsigned loads) {
  Word word = *place;
  Word sum = 0;
  trail[0] = word;
  for (unsigned load = 0; load < loads; ++load) {
    word = chain[word];
    sum += word;
  }
  *place = word;
  trail[1] = word;
  trail[2] = sum;
}

void chase_cuda(Stream& stream, const Chase& chase);

}  // namespace peakline::suite
