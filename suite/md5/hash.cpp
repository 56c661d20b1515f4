#include "md5/hash.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <peakline/cpu.hpp>

#include "md5/reference.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

/// Where each message of one period starts, and where the last ends.
std::vector<std::uint64_t> period_offsets(std::size_t count, std::size_t length, bool is_mixed) {
  constexpr std::size_t period_bytes = std::size_t{2} << 20U;
  const std::size_t period = std::min(count, (period_bytes / (length + 64) + 2) | 1U);
  std::vector<std::uint64_t> offsets(period + 1);
  for (std::size_t i = 0; i < period; ++i) {
    offsets[i + 1] = offsets[i] + (is_mixed ? random_bits(~i) % (2 * length + 1) : length);
  }
  return offsets;
}

void fill_with_copies(Stream& stream, std::span<const std::uint8_t> period, Span<std::uint8_t> to) {
  upload(stream, period, to.subspan(0, period.size()));
  for (std::size_t done = period.size(); done < to.size(); done *= 2) {
    const std::size_t more = std::min(done, to.size() - done);
    copy(stream, to.subspan(0, more), to.subspan(done, more));
  }
}

Axis batch_bytes_axis() {
  return Axis::powers_of_two("bytes").within(1, 0x1p48).defaults(
      [](const DeviceInfo& device, Effort effort) -> std::vector<Value> {
        constexpr std::int64_t common = std::int64_t{16} << 20U;
        constexpr std::int64_t large = std::int64_t{256} << 20U;
        if (effort == Effort::quick) {
          return {device.is_cpu ? common / 16 : common};
        }
        return device.is_cpu ? std::vector<Value>{common} : std::vector<Value>{common, large};
      });
}

}  // namespace

Md5Batch::Md5Batch(Case& setup)
    : length(setup.size("length")),
      digests(setup.output<Md5Digest>(
          std::max<std::size_t>(setup.size("bytes") / std::max(length, sizeof(Md5Digest)), 1))) {
  const bool is_mixed = setup.text("lengths") == "mixed";
  const std::vector<std::uint64_t> starts = period_offsets(digests.size(), length, is_mixed);
  expected_.resize(starts.size() - 1);
  const auto offset_of = [&](std::size_t message) {
    return message / expected_.size() * starts.back() + starts[message % expected_.size()];
  };
  const auto all_bytes = setup.scratch<std::uint8_t>(offset_of(digests.size()));
  if (is_mixed) {
    offsets = setup.input<std::uint64_t>(digests.size() + 1, offset_of);
  }

  std::vector<std::uint8_t> period(starts.back());
  cpu::parallel_for(expected_.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t at = starts[first]; at < starts[last]; ++at) {
      period[at] = static_cast<std::uint8_t>(random_bits(at));
    }
    for (std::size_t i = first; i < last; ++i) {
      expected_[i] = ReferenceMd5::digest({period.data() + starts[i], starts[i + 1] - starts[i]});
    }
  });
  fill_with_copies(setup.stream(), period, all_bytes);
  bytes = all_bytes;
  setup.counter("messages", static_cast<std::int64_t>(digests.size()));
  setup.counter("message_bytes", static_cast<std::int64_t>(bytes.size()));
}

// No bytes are declared, since a hash is bound by integer arithmetic on most devices: the job has
// no measured limit.
Work Md5Batch::work() const { return {.amount = static_cast<double>(digests.size())}; }

Mismatch Md5Batch::check(Stream& stream) const {
  return check_ranges(stream, digests,
                      [&](std::size_t first, std::span<const Md5Digest> found) -> Mismatch {
                        for (std::size_t i = 0; i < found.size(); ++i) {
                          if (const Md5Digest& wanted = expected_[(first + i) % expected_.size()];
                              found[i] != wanted) {
                            return fmt::format("digest {} is {:02x}, not {:02x}", first + i,
                                               fmt::join(found[i], ""), fmt::join(wanted, ""));
                          }
                        }
                        return std::nullopt;
                      });
}

void register_md5(Registry& registry) {
  registry.benchmark<Md5Batch>("md5")
      .summary("The MD5 digests of a batch of messages; mixed lengths run from 0 to twice length")
      .counts("a message", "hashes/s")
      .tunes_library("bytes", {Backend::opencl})
      .axis(Axis::integers("length", {32, 1000})
                .within(0, 0x1p24)
                .defaults(Effort::full, {8, 32, 55, 56, 256, 1000, 4096}))
      .axis(Axis::choices("lengths", {"equal", "mixed"}))
      .axis(batch_bytes_axis())
      .brief_cases([](const DeviceInfo& /*device*/, Effort effort) {
        return effort == Effort::quick ? CaseList{} : CaseList{{32}};
      });
  for (const Backend backend : built_backends()) {
    registry.implement<Md5Batch>(ours(backend), [](Md5Batch& job, Stream& stream) {
      if (job.offsets.empty()) {
        md5(stream, job.bytes, job.length, job.digests);
      } else {
        md5(stream, job.bytes, job.offsets, job.digests);
      }
    });
  }
}

}  // namespace peakline::suite
