#include "cli/run_cluster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <peakline/error.hpp>

#include "cli/device_choice.hpp"
#include "cli/run_devices.hpp"
#include "cli/run_ending.hpp"
#include "cluster/rank.hpp"
#include "harness/interrupt.hpp"
#include "harness/provenance.hpp"

namespace peakline::detail {
namespace {

/// A short --timeout is meant for kernels; a supervisor on a busy node may pause for longer.
constexpr double least_patience_with_ranks = 4;

class RankRecipient final : public Recipient {
 public:
  explicit RankRecipient(Rank& rank) : rank_(&rank) {}

  void add(const DeviceRecord& device, const std::vector<Result>& results) override {
    rank_->report(device, results);
  }

  [[nodiscard]] bool has_company() const override { return true; }
  void note(const std::string& activity) override { rank_->note(activity); }
  void wait_at(const Gate& gate) override { rank_->wait_at(gate); }

 private:
  Rank* rank_;
};

/// Whatever goes wrong here is this rank's alone, and is reported as its end.
void measure_share(Rank& rank, const RunOptions& options, const Catalog& catalog,
                   Console& console) {
  try {
    rank.note("the search for devices");
    const std::vector<DeviceRecord> devices = choose_devices(options, console);
    RankRecipient recipient(rank);
    const bool is_whole =
        measure_devices(rank.offer(devices), options, catalog, recipient, console);
    rank.end(is_whole ? rank_finished : rank_interrupted);
  } catch (const Interrupted&) {
    rank.end(rank_interrupted);
  } catch (const std::exception& error) {
    rank.end(error.what());
  }
}

int lead_ranks(Rank& rank, const Run& heading, const RunOptions& options, const Catalog& catalog,
               Console& console) {
  std::optional<RunEnding> ending;
  std::optional<RunKeeper> keeper;
  try {
    ending.emplace(options, console);
    keeper.emplace(heading, options, console);
  } catch (const std::exception&) {
    rank.call_off();
    throw;
  }
  measure_share(rank, options, catalog, console);
  return ending->end(rank.gather(), *keeper);
}

}  // namespace

int run_as_rank(const Launch& launch, const RunOptions& options, const Catalog& catalog,
                Console& console) {
  if (options.in_process) {
    throw InvalidArgument("--in-process is for one rank; with --cluster off each runs by itself");
  }
  console.turn_colour_off();
  const Run heading = start_run(options.label);
  note_interrupts();
  Rank rank(launch,
            {.spool = options.spool,
             .may_use_mpi = options.cluster != "files",
             .patience = std::max(options.timeout, least_patience_with_ranks),
             .tolerance = options.tolerance,
             .notice = [&](const std::string& text) { console.warn(text); }},
            heading);
  if (rank.leads()) {
    return lead_ranks(rank, heading, options, catalog, console);
  }
  measure_share(rank, options, catalog, console);
  const bool is_saved = rank.wait_for_dismissal();
  if (!is_saved && launch.rank == 1) {
    console.warn(fmt::format("rank 0 has not saved the run; to keep it: peakline import {}",
                             rank.folder().string()));
  }
  throw_if_interrupted();
  return is_saved ? exit_fine : exit_finding;
}

}  // namespace peakline::detail
