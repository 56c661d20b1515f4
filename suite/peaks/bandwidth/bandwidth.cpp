#include "peaks/bandwidth/bandwidth.hpp"

#include <algorithm>

#include "sizes.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

std::size_t words_of(Case& setup) {
  constexpr std::size_t line = 64;
  const std::size_t bytes = setup.size("bytes");
  if (bytes <= setup.device().cache_bytes) {
    setup.remark("fits in cache");
  }
  return bytes / line * line / sizeof(Word);
}

Work moving(std::size_t bytes_read, std::size_t bytes_written) {
  return {.amount = static_cast<double>(bytes_read + bytes_written),
          .bytes_read = static_cast<double>(bytes_read),
          .bytes_written = static_cast<double>(bytes_written)};
}

}  // namespace

Read::Read(Case& setup)
    : input(setup.input<Word>(words_of(setup), word_at)),
      tile_sums(setup.output<Word>((input.size() + tile_words - 1) / tile_words)) {}

Work Read::work() const { return moving(input.size_bytes(), 0); }

Mismatch Read::check(Stream& stream) const {
  return check_each(stream, tile_sums, [&](std::size_t tile) {
    const std::size_t end = std::min((tile + 1) * tile_words, input.size());
    Word sum = 0;
    for (std::size_t index = tile * tile_words; index < end; ++index) {
      sum += word_at(index);
    }
    return sum;
  });
}

Write::Write(Case& setup) : output(setup.output<Word>(words_of(setup))) {}

Work Write::work() const { return moving(0, output.size_bytes()); }

Mismatch Write::check(Stream& stream) const {
  return check_each(stream, output, [](std::size_t index) { return index * multiplier; });
}

Copy::Copy(Case& setup)
    : input(setup.input<Word>(words_of(setup), word_at)),
      output(setup.output<Word>(input.size())) {}

Work Copy::work() const { return moving(input.size_bytes(), output.size_bytes()); }

Mismatch Copy::check(Stream& stream) const { return check_each(stream, output, word_at); }

Triad::Triad(Case& setup)
    : first(setup.input<float>(words_of(setup), [](std::size_t index) { return first_at(index); })),
      second(setup.input<float>(first.size(), [](std::size_t index) { return second_at(index); })),
      output(setup.output<float>(first.size())) {}

Work Triad::work() const {
  return moving(first.size_bytes() + second.size_bytes(), output.size_bytes());
}

Mismatch Triad::check(Stream& stream) const {
  return check_each(stream, output, [](std::size_t index) { return output_at(index); });
}

void register_bandwidth(Registry& registry) {
  const auto describe = [](Benchmark benchmark, const char* summary) {
    benchmark.summary(summary).counts("a byte read or written", "B/s").is_peak().axis(bytes_axis());
  };
  describe(registry.benchmark<Read>("peak.read"), "Memory bandwidth, summing one array");
  describe(registry.benchmark<Write>("peak.write"), "Memory bandwidth, filling one array");
  describe(registry.benchmark<Copy>("peak.copy"), "Memory bandwidth, copying one array to another");
  describe(registry.benchmark<Triad>("peak.triad"),
           "Memory bandwidth of a = b + 3c over f32 arrays");
  implement_bandwidth_cpu(registry);
  implement_bandwidth_opencl(registry);
  if constexpr (has_cuda) {
    implement_bandwidth_cuda(registry);
  }
}

}  // namespace peakline::suite
