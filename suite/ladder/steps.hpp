#pragma once

// The rungs of the ladder: textbook algorithms, written to be read. docs/ladder.md tells what each
// gains. Every scan is exclusive, and compaction keeps what is not zero.

#include <cstddef>
#include <cstdint>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>

namespace peakline::suite::ladder {

using Word = std::uint32_t;

/// What every step is given.
struct Job {
  Span<const Word> input;
  Span<Word> output;         ///< as long as `input`
  Span<std::uint64_t> kept;  ///< where compaction writes its count
  Span<Word> work;           ///< temporary: `work_words(input.size())` of them
  unsigned block = 0;        ///< the threads in a GPU block

  [[nodiscard]] unsigned count() const { return static_cast<unsigned>(input.size()); }
};

/// The most that any step needs: two arrays for the sort, and the totals of the scan's tiles.
[[nodiscard]] constexpr std::size_t work_words(std::size_t count) {
  return 2 * count + count / 64 + 8;
}

// cpu.cpp
void scan_serial(Stream& stream, const Job& job);
void compact_serial(Stream& stream, const Job& job);
void compact_with_serial_scan(Stream& stream, const Job& job);

// scan.cu
void scan_naive(Stream& stream, const Job& job);
void scan_work_efficient(Stream& stream, const Job& job);
void scan_compacted_threads(Stream& stream, const Job& job);
void scan_shared_memory(Stream& stream, const Job& job);

// scatter.cu
void compact_by_scan_and_scatter(Stream& stream, const Job& job);
void sort_by_splits(Stream& stream, const Job& job);

}  // namespace peakline::suite::ladder
