// What a scan is for. Mark some elements with 1 and scan the marks: each element then knows how
// many marked ones come before it, and so where it goes, without asking any other.
//
// Both steps mark one element more than there are, whose sum is then the number of marks.

#include <utility>

#include "ladder/launch.cuh"

namespace peakline::suite::ladder {
namespace {

__global__ void mark_nonzero(const Word* input, Word* marks, unsigned count) {
  if (const unsigned i = thread_index(); i <= count) {
    marks[i] = i < count && input[i] != 0 ? 1 : 0;
  }
}

__global__ void scatter_nonzero(const Word* input, const Word* places, Word* output, unsigned count,
                                std::uint64_t* kept) {
  const unsigned i = thread_index();
  if (i < count && input[i] != 0) {
    output[places[i]] = input[i];
  }
  if (i == 0) {
    *kept = places[count];
  }
}

__global__ void mark_clear(const Word* keys, Word* marks, unsigned count, Word bit) {
  if (const unsigned i = thread_index(); i <= count) {
    marks[i] = i < count && (keys[i] & bit) == 0 ? 1 : 0;
  }
}

/// Keys whose bit is clear go first and the others after them, both in the order that they had.
__global__ void split(const Word* keys, const Word* clear_before, Word* output, unsigned count,
                      Word bit) {
  if (const unsigned i = thread_index(); i < count) {
    const unsigned set_before = i - clear_before[i];
    const unsigned all_clear = clear_before[count];
    output[(keys[i] & bit) == 0 ? clear_before[i] : all_clear + set_before] = keys[i];
  }
}

}  // namespace

void compact_by_scan_and_scatter(Stream& stream, const Job& job) {
  const Launcher launch(stream, job);
  const unsigned count = job.count();
  Word* marks = job.work.data();
  Word* totals = marks + count + 1;
  launch(mark_nonzero, count + 1, job.input.data(), marks, count);
  scan_tiles(launch, marks, marks, count + 1, totals);
  launch(scatter_nonzero, count, job.input.data(), marks, job.output.data(), count,
         job.kept.data());
}

/// A split keeps order, so after splitting by each bit from the lowest the keys are sorted.
void sort_by_splits(Stream& stream, const Job& job) {
  const Launcher launch(stream, job);
  const unsigned count = job.count();
  Word* marks = job.work.data() + count;
  Word* totals = marks + count + 1;
  const Word* from = job.input.data();
  Word* to = job.work.data();
  Word* next = job.output.data();  // where the 2nd split writes, and the 32nd
  for (Word bit = 1; bit != 0; bit *= 2) {
    launch(mark_clear, count + 1, from, marks, count, bit);
    scan_tiles(launch, marks, marks, count + 1, totals);
    launch(split, count, from, marks, to, count, bit);
    from = to;
    std::swap(to, next);
  }
}

}  // namespace peakline::suite::ladder
