#include "md5/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <peakline/cpu.hpp>
#include <peakline/opencl.hpp>
#include <random>

#include "embedded/search_source.hpp"
#include "md5/reference.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

constexpr std::int64_t keys_of_3_bytes = std::int64_t{key_values} * key_values * key_values;
constexpr std::int64_t keys_of_4_bytes = keys_of_3_bytes * key_values;
constexpr std::int64_t keys_of_5_bytes = keys_of_4_bytes * key_values;

std::uint32_t place_to_plant(const Case& setup) {
  const auto keys = static_cast<std::uint32_t>(setup.size("keys"));
  if (setup.has("planted_at")) {
    return std::min(static_cast<std::uint32_t>(setup.real("planted_at") * keys), keys - 1);
  }
  std::random_device random;
  return std::uniform_int_distribution<std::uint32_t>(0, keys - 1)(random);
}

/// The last chunk, which may be ragged, and others drawn after the sweep has run.
std::vector<std::size_t> chunks_to_check(std::size_t chunks, Effort effort) {
  const std::size_t others = std::array{1U, 31U, 2047U}.at(static_cast<std::size_t>(effort));
  std::vector<std::size_t> all_others(chunks - 1);
  std::iota(all_others.begin(), all_others.end(), 0);
  std::vector<std::size_t> chosen;
  std::ranges::sample(all_others, std::back_inserter(chosen), static_cast<std::ptrdiff_t>(others),
                      std::mt19937(std::random_device()()));
  chosen.push_back(chunks - 1);
  return chosen;
}

auto prepare_opencl_sweep(const Md5Search& job, Case& setup) {
  const bool is_cpu = setup.device().is_cpu;
  const opencl::Kernel kernel(
      setup.stream().device(), embedded::search_source, "sweep_chunks",
      fmt::format("-DLANES={} -Dkeys_at_once=2 -Dkey_values={}U -Dchunk_rows={}U -Dtested_steps={}",
                  is_cpu ? 16 : 1, key_values, chunk_rows, tested_steps));
  return [=, sweep = job.sweep](Stream& stream) {
    const auto [a, b, c, d] = sweep.digest;
    kernel.launch(stream, {.groups = sweep.tallies.size(), .group_size = is_cpu ? 1 : chunk_rows},
                  sweep.keys, a, b, c, d, int{sweep.hashes_whole}, std::uint32_t{1}, sweep.tallies,
                  sweep.found);
  };
}

Axis keys_axis() {
  return Axis::integers("keys")
      .within(1, keys_of_5_bytes)
      .defaults([](const DeviceInfo& device, Effort effort) -> std::vector<Value> {
        if (effort == Effort::quick) {
          return {device.is_cpu ? keys_of_3_bytes : keys_of_4_bytes};
        }
        if (device.is_cpu) {
          return {keys_of_4_bytes};
        }
        return {keys_of_4_bytes, keys_of_5_bytes};
      });
}

}  // namespace

Md5Search::Md5Search(Case& setup) : setup_(&setup), planted_(place_to_plant(setup)) {
  sweep.keys = static_cast<std::uint32_t>(setup.size("keys"));
  sweep.digest = std::bit_cast<decltype(sweep.digest)>(ReferenceMd5::digest(key_at(planted_)));
  sweep.hashes_whole = setup.text("hash") == "whole";
  sweep.tallies = setup.output<ChunkTally>((sweep.keys - 1) / chunk_keys + 1);
  sweep.found = setup.output<std::uint32_t>(1);
  setup.counter("planted", planted_);
}

Mismatch Md5Search::check(Stream& stream) const {
  const std::vector<ChunkTally> tallies = download(stream, sweep.tallies);
  std::int64_t tried = 0;
  for (std::size_t chunk = 0; chunk < tallies.size(); ++chunk) {
    if (tallies[chunk].keys != keys_in(chunk)) {
      return fmt::format("chunk {} counted {} keys, not {}", chunk, tallies[chunk].keys,
                         keys_in(chunk));
    }
    tried += tallies[chunk].keys;
  }
  setup_->counter("keys_tried", tried);
  if (download(stream, sweep.found)[0] != planted_) {
    return fmt::format("the key planted at {} was not found", planted_);
  }
  return check_sums(tallies);
}

std::uint32_t Md5Search::keys_in(std::size_t chunk) const {
  return std::min(chunk_keys, sweep.keys - static_cast<std::uint32_t>(chunk) * chunk_keys);
}

Mismatch Md5Search::check_sums(const std::vector<ChunkTally>& tallies) const {
  const std::vector<std::size_t> chunks = chunks_to_check(tallies.size(), setup_->effort());
  std::vector<std::uint32_t> sums(chunks.size());
  cpu::parallel_for(chunks.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      std::uint32_t sum = 0;
      for (std::size_t key = 0; key < keys_in(chunks[i]); ++key) {
        sum += ReferenceMd5::word_after(tested_steps, key_at(chunks[i] * chunk_keys + key));
      }
      sums[i] = sum;
    }
  });
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    if (tallies[chunks[i]].checksum != sums[i]) {
      return fmt::format("chunk {} has the checksum {:08x}, not {:08x}: it did not hash its keys",
                         chunks[i], tallies[chunks[i]].checksum, sums[i]);
    }
  }
  return std::nullopt;
}

void register_md5_search(Registry& registry) {
  registry.benchmark<Md5Search>("md5.search")
      .summary("Integer throughput: a sweep of five-byte keys for a planted MD5 digest")
      .counts("a key", "keys/s")
      .axis(keys_axis())
      .axis(Axis::choices("hash", {"partial", "whole"}))
      .axis(Axis::floats("planted_at").within(0, 1));
  registry.implement<Md5Search>(ours(Backend::cpu),
                                [](Md5Search& job, Stream& /*stream*/) { sweep_cpu(job.sweep); });
  registry.prepare<Md5Search>(ours(Backend::opencl), prepare_opencl_sweep);
  if constexpr (has_cuda) {
    registry.implement<Md5Search>(
        ours(Backend::cuda), [](Md5Search& job, Stream& stream) { sweep_cuda(stream, job.sweep); });
  }
}

}  // namespace peakline::suite
