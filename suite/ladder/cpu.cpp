#include "ladder/steps.hpp"

namespace peakline::suite::ladder {
namespace {

/// `input` may be `output`.
void running_sums(const Word* input, Word* output, std::size_t count) {
  Word sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Word value = input[i];
    output[i] = sum;
    sum += value;
  }
}

}  // namespace

void scan_serial(Stream& /*stream*/, const Job& job) {
  running_sums(job.input.data(), job.output.data(), job.count());
}

/// One pass, but where an element goes depends on every element before it.
void compact_serial(Stream& /*stream*/, const Job& job) {
  const Word* input = job.input.data();
  Word* output = job.output.data();
  const std::size_t count = job.count();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (input[i] != 0) {
      output[kept++] = input[i];
    }
  }
  *job.kept.data() = kept;
}

/// Three passes. All of that dependence is now in the scan, which can be made parallel.
void compact_with_serial_scan(Stream& /*stream*/, const Job& job) {
  const Word* input = job.input.data();
  Word* output = job.output.data();
  Word* places = job.work.data();
  const std::size_t count = job.count();
  for (std::size_t i = 0; i < count; ++i) {
    places[i] = input[i] != 0 ? 1 : 0;
  }
  running_sums(places, places, count + 1);  // one more, which becomes the total
  for (std::size_t i = 0; i < count; ++i) {
    if (input[i] != 0) {
      output[places[i]] = input[i];
    }
  }
  *job.kept.data() = places[count];
}

}  // namespace peakline::suite::ladder
