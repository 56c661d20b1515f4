#include "peaks/latency/latency.hpp"

#include <fmt/format.h>

#include <bit>
#include <peakline/opencl.hpp>

#include "embedded/latency_source.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

PeakKernel<Chase> chase_kernel(const Device& device) {
  if (device.backend() == Backend::opencl) {
    return [kernel = opencl::Kernel(device, embedded::latency_source, "follow_chain")](
               Stream& stream, const Chase& chase) {
      kernel.launch(stream, {}, chase.chain, chase.place, chase.trail, chase.loads);
    };
  }
  if constexpr (has_cuda) {
    if (device.backend() == Backend::cuda) {
      return chase_cuda;
    }
  }
  return [](Stream& /*stream*/, const Chase& chase) {
    follow_chain(chase.chain.data(), chase.place.data(), chase.trail.data(), chase.loads);
  };
}

}  // namespace

// This congruence has one cycle modulo any power of two, and to pass over the numbers that are too
// large leaves it one.
Word Latency::word_after(std::size_t word) const {
  const std::size_t mask = std::bit_ceil(lines) - 1;
  std::size_t line = word / line_words;
  do {
    line = (line * 0x9E3779B5U + 0x7F4A7C15U) & mask;
  } while (line >= lines);
  return static_cast<Word>(line * line_words);
}

Latency::Latency(Case& setup)
    : line_words(setup.device().is_cpu ? 16 : 32),
      lines(setup.size("bytes") / sizeof(Word) / line_words),
      kernel(chase_kernel(setup.stream().device())) {
  chase.chain = setup.input<Word>(lines * line_words, [&](std::size_t word) {
    return (word & (line_words - 1)) == 0 ? word_after(word) : 0;
  });
  chase.place = setup.scratch<Word>(1);
  chase.trail = setup.output<Word>(3);
  fill_bytes(setup.stream(), chase.place, 0);

  const auto follow = [&](Stream& stream, unsigned loads) {
    chase.loads = loads;
    run(stream);
  };
  // One whole lap leaves in the caches what they will go on holding. Of a set that is too large for
  // that they would hold nothing, so other data drives out what writing the chain left there.
  if (const std::size_t past_cache = 2 * setup.device().cache_bytes;
      chase.chain.size_bytes() <= past_cache) {
    follow(setup.stream(), static_cast<unsigned>(lines));
  } else if (past_cache != 0) {
    static_cast<void>(setup.input<Word>(past_cache / sizeof(Word), word_at));
  }
  chase.loads = repeats_to_fill(setup, 1U << 24U, follow);
  setup.counter("loads", chase.loads);
  setup.counter("line_bytes", static_cast<std::int64_t>(line_words * sizeof(Word)));
}

Mismatch Latency::check(Stream& stream) const {
  const std::vector<Word> trail = download(stream, chase.trail);
  Word word = trail[0];
  if (word % line_words != 0 || word / line_words >= lines) {
    return fmt::format("the chase began at word {}, which starts no line", word);
  }
  Word sum = 0;
  for (unsigned load = 0; load < chase.loads; ++load) {
    word = word_after(word);
    sum += word;
  }
  if (trail[1] != word || trail[2] != sum) {
    return fmt::format("the chase ended at word {} with the sum {}, not at {} with {}", trail[1],
                       trail[2], word, sum);
  }
  return std::nullopt;
}

void register_latency(Registry& registry) {
  registry.benchmark<Latency>("peak.latency")
      .summary("The time of one load over a working set, which shows each level of cache")
      .counts("a load that depends on the one before", "loads/s")
      .is_peak()
      .is_warm()
      .is_latency()
      .axis(working_set_axis())
      .brief_cases(one_case_a_level);
  for (const Backend backend : built_backends()) {
    registry.implement<Latency>(ours(backend), std::mem_fn(&Latency::run));
  }
}

}  // namespace peakline::suite
