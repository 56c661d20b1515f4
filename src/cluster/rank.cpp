#include "cluster/rank.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>
#include <peakline/error.hpp>
#include <utility>

#include "cluster/cpus.hpp"
#include "cluster/spool.hpp"
#include "harness/interrupt.hpp"
#include "results/cluster/soak.hpp"

namespace peakline::detail {
namespace {

/// Samples are two thirds of a result, and rank 0 holds every result.
constexpr std::size_t most_ranks_with_samples = 64;

}  // namespace

Rank::Rank(Launch launch, RankSettings settings, const Run& heading)
    : launch_(std::move(launch)),
      settings_(std::move(settings)),
      folder_(start_spool(settings_.spool, launch_)) {
  if (leads()) {
    coordinator_.emplace(launch_.ranks, settings_.patience);
    settings_.notice(fmt::format("{} ranks; each also keeps its results in {}", launch_.ranks,
                                 folder_.string()));
  }
  send({{"format", spool_format},
        {"version", spool_version},
        {"job", folder_.filename().string()},
        {"ranks", launch_.ranks},
        {"tolerance", settings_.tolerance},
        {"run", heading}});
  start_post();
}

/// MPI's start waits for every rank for ever. If it takes too long, its thread is left to itself
/// and the spools carry the run; whichever thread claims the post first keeps it.
void Rank::start_post() {
  const auto is_claimed = std::make_shared<std::atomic<bool>>(false);
  const auto through_files = [this](const std::string& why) {
    if (leads()) {
      change([&](Shared& shared) {
        shared.notices.push_back(why + ", so the ranks meet in that folder; all must see it");
      });
    }
    keep_link(*open_file_link(folder_, launch_.ranks));
  };
  if (!settings_.may_use_mpi) {
    post_ = std::thread(through_files, "MPI is turned off");
    return;
  }
  post_ = std::thread([this, is_claimed, through_files, launch = launch_] {
    try {
      // Never freed: MPI may still write to the buffers of a transfer that a lost rank began.
      static Link* const link = open_mpi_link(launch).release();
      if (!is_claimed->exchange(true)) {
        keep_link(*link);
      }
    } catch (const Unsupported& cause) {
      if (!is_claimed->exchange(true)) {
        through_files(cause.what());
      }
    }
  });
  wait_until([](const Shared& shared) { return shared.is_linked || is_interrupted(); },
             std::max(settings_.patience, least_wait_for_start));
  if (!is_claimed->exchange(true)) {
    post_.detach();
    post_ = std::thread(through_files, "MPI did not start");
  }
}

Rank::~Rank() {
  change([](Shared& shared) { shared.is_leaving = true; });
  post_.join();
}

std::vector<Assignment> Rank::offer(const std::vector<DeviceRecord>& devices) {
  send({{"offer", devices}, {"cpus", allowed_cpus()}});
  std::shared_ptr<const Json> plan;
  bool is_alone = false;
  wait_until([&](const Shared& shared) {
    plan = shared.plan;
    is_alone = shared.is_alone;
    return plan != nullptr || is_alone || shared.is_dismissed || is_interrupted();
  });
  throw_if_interrupted();
  if (plan == nullptr && is_alone) {
    throw Error(fmt::format("rank 0 does not answer; without MPI, all ranks must see '{}'",
                            folder_.string()));
  }
  std::vector<Assignment> assignments;
  for (const Json& item : plan != nullptr ? *plan : Json::array()) {
    const auto device =
        std::ranges::find(devices, item.at("device").get<std::string>(), &DeviceRecord::id);
    if (device != devices.end()) {
      assignments.push_back({.device = *device,
                             .id = item.at("id"),
                             .round = item.at("round"),
                             .cpus = item.at("cpus").get<std::vector<unsigned>>()});
    }
  }
  return assignments;
}

void Rank::wait_at(const Gate& gate) {
  send({{"gate", gate}});
  wait_until([&](const Shared& shared) {
    return shared.opened >= gate || shared.is_alone || is_interrupted();
  });
  throw_if_interrupted();
}

void Rank::note(const std::string& activity) { send({{"activity", activity}}); }

void Rank::report(const DeviceRecord& device, std::vector<Result> results) {
  for (Result& result : results) {
    if (result.seconds && launch_.ranks > most_ranks_with_samples && result.mode != soak_mode) {
      result.seconds->count = std::exchange(result.seconds->samples, {}).size();
      result.seconds->throttled.clear();
    }
  }
  send({{"device", device}, {"results", results}});
}

void Rank::end(const std::string& how) {
  bool had_ended = false;
  change([&](Shared& shared) { had_ended = std::exchange(shared.has_ended, true); });
  if (!had_ended) {
    send({{"end", how}});
  }
}

void Rank::call_off() {
  send({{"called_off", true}});
  end(rank_finished);
  wait_until([](const Shared& shared) { return shared.is_gathered; });
}

Run Rank::gather() {
  wait_until([](const Shared& shared) { return shared.is_gathered; });
  return coordinator_ ? coordinator_->gathering().run() : Run();
}

bool Rank::wait_for_dismissal() {
  constexpr double wait_after_signal = 5;
  bool is_dismissed = false;
  const auto dismissed = [&](const Shared& shared) { return is_dismissed = shared.is_dismissed; };
  wait_until([&](const Shared& shared) {
    return dismissed(shared) || shared.is_alone || is_interrupted();
  });
  // Without rank 0, ranks drift apart; the first to exit must not end those that are a case behind.
  if (!is_interrupted()) {
    wait_until([&](const Shared& shared) { return dismissed(shared) || is_interrupted(); },
               settings_.patience);
  }
  if (is_interrupted()) {
    wait_until(dismissed, wait_after_signal);
  }
  return is_dismissed;
}

void Rank::send(Json report) {
  report["rank"] = launch_.rank;
  const std::string line = to_line(report);
  change([&](Shared& shared) {
    // After a failure the spool may end in half a line, and nothing can follow that.
    if (shared.is_spooling && !append_to(spool_file(folder_, launch_.rank), line)) {
      shared.is_spooling = false;
      shared.notices.push_back(fmt::format("rank {} cannot write its spool in '{}': {}",
                                           launch_.rank, folder_.string(), std::strerror(errno)));
    }
    shared.outbox.push_back(line);
  });
}

void Rank::change(const std::function<void(Shared&)>& edit) {
  const std::scoped_lock lock(mutex_);
  edit(shared_);
  changed_.notify_all();
}

void Rank::wait_until(const std::function<bool(const Shared&)>& condition, double seconds) {
  const Clock::time_point start = Clock::now();
  std::unique_lock lock(mutex_);
  shared_.is_waiting = true;
  changed_.notify_all();
  while (true) {
    for (const std::string& notice : std::exchange(shared_.notices, {})) {
      settings_.notice(notice);
    }
    if (condition(shared_) || seconds_since(start) > seconds) {
      shared_.is_waiting = false;
      return;
    }
    changed_.wait_for(lock, std::chrono::milliseconds(50));  // a signal wakes no one
  }
}

}  // namespace peakline::detail
