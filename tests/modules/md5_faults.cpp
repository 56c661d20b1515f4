// Hashes and searches that are wrong by one bit or one key, which the checks must notice.

#include <algorithm>
#include <bit>

#include "md5/hash.hpp"
#include "md5/reference.hpp"
#include "md5/search.hpp"

namespace {

namespace suite = peakline::suite;
using peakline::Stream;

peakline::Implementation faulty(const char* name) {
  return {.name = name, .backend = peakline::Backend::cpu, .role = peakline::Role::peer};
}

/// Tries every key but `skipped`.
void sweep_without(std::uint32_t skipped, const suite::KeySweep& sweep) {
  std::fill_n(sweep.tallies.data(), sweep.tallies.size(), suite::ChunkTally{});
  for (std::uint32_t index = 0; index < sweep.keys; ++index) {
    const auto key = suite::key_at(index);
    if (index != skipped) {
      suite::ChunkTally& tally = sweep.tallies.data()[index / suite::chunk_keys];
      ++tally.keys;
      tally.checksum += suite::ReferenceMd5::word_after(suite::tested_steps, key);
    }
    if (suite::ReferenceMd5::digest(key) == std::bit_cast<peakline::Md5Digest>(sweep.digest)) {
      *sweep.found.data() = index;
    }
  }
}

}  // namespace

void peakline_register(peakline::Registry& registry) {
  registry.implement<suite::Md5Batch>(faulty("flips_a_bit"), [](auto& job, Stream& stream) {
    peakline::md5(stream, job.bytes, job.length, job.digests);
    job.digests.data()[job.digests.size() - 1][15] ^= 1U;
  });
  const auto searches = [&](const char* name, void (*search)(const suite::KeySweep&)) {
    registry.implement<suite::Md5Search>(faulty(name),
                                         [=](auto& job, Stream&) { search(job.sweep); });
  };
  searches("skips_a_key", [](const suite::KeySweep& sweep) { sweep_without(5, sweep); });
  searches("counts_a_skipped_key", [](const suite::KeySweep& sweep) {
    sweep_without(5, sweep);
    ++sweep.tallies.data()[0].keys;
  });
  searches("finds_another_key", [](const suite::KeySweep& sweep) {
    sweep_without(sweep.keys, sweep);
    ++*sweep.found.data();
  });
}
