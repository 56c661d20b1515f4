#include <peakline/compact.hpp>
#include <peakline/sort.hpp>

#include "ladder/problems.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

using ladder::Job;

Axis ladder_sizes() {
  std::vector<Value> sweep;
  for (std::int64_t count = 16; count <= 1 << 24; count *= 4) {
    sweep.emplace_back(count);
  }
  // Just past a power of two, a tree is padded to twice the size.
  sweep.insert(sweep.end(), {1000, 65'537, 1'000'003, 10'000'000});
  return Axis::powers_of_two("elements", {16}).within(1, 0x1p28).defaults(Effort::full, sweep);
}

Axis ladder_blocks() {
  const std::vector<Value> sizes{128, 256, 512, 1024};
  return Axis::choices("block", sizes).defaults([=](const DeviceInfo& device, Effort effort) {
    if (device.backend != Backend::cuda) {
      return std::vector<Value>{};
    }
    return effort == Effort::full ? sizes : std::vector<Value>{256};
  });
}

/// One benchmark, and its rungs from the lowest.
template <class Problem>
class Ladder {
 public:
  using Step = void (*)(Stream&, const Job&);

  Ladder(Registry& registry, const std::string& name, const std::string& summary)
      : registry_(&registry) {
    registry.benchmark<Problem>(name)
        .summary(summary)
        .counts("an element")
        .axis(ladder_sizes())
        .axis(ladder_blocks());
  }

  void step(Backend backend, const std::string& name, Step run) const {
    add({.name = name, .backend = backend, .role = Role::step, .version = std::string(version())},
        run);
  }

  /// The library's own call.
  void top(Step run) const {
    add(ours(Backend::cpu), run);
    if (has_cuda) {
      add(ours(Backend::cuda), run);
    }
  }

 private:
  void add(const Implementation& implementation, Step run) const {
    registry_->implement<Problem>(
        implementation, [run](Problem& problem, Stream& stream) { run(stream, problem.job); });
  }

  Registry* registry_;
};

}  // namespace

void register_ladder(Registry& registry) {
  using namespace ladder;
  const Ladder<ScanProblem> scans(registry, "ladder.scan",
                                  "Textbook scans, from a serial loop to shared memory");
  const Ladder<CompactProblem> compactions(registry, "ladder.compact",
                                           "Textbook compaction, without and with a scan");
  const Ladder<SortProblem> sorts(registry, "ladder.sort", "A textbook radix sort, a bit a pass");

  scans.step(Backend::cpu, "serial", scan_serial);
  compactions.step(Backend::cpu, "serial", compact_serial);
  compactions.step(Backend::cpu, "with_scan", compact_with_serial_scan);
  if constexpr (has_cuda) {
    scans.step(Backend::cuda, "naive", scan_naive);
    scans.step(Backend::cuda, "work_efficient", scan_work_efficient);
    scans.step(Backend::cuda, "compacted_threads", scan_compacted_threads);
    scans.step(Backend::cuda, "shared_memory", scan_shared_memory);
    compactions.step(Backend::cuda, "scan_scatter", compact_by_scan_and_scatter);
    sorts.step(Backend::cuda, "split", sort_by_splits);
  }

  scans.top([](Stream& stream, const Job& job) {
    scan(stream, job.input, job.output, ScanKind::exclusive);
  });
  compactions.top([](Stream& stream, const Job& job) {
    compact(stream, job.input, Compare::not_equal, 0, job.output, job.kept);
  });
  sorts.top([](Stream& stream, const Job& job) { sort(stream, job.input, job.output); });
}

}  // namespace peakline::suite
