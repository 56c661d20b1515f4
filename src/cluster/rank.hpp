#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "cluster/coordinator.hpp"
#include "cluster/link.hpp"
#include "harness/timers/timer.hpp"

namespace peakline::detail {

struct RankSettings {
  std::filesystem::path spool;  ///< the folder for jobs' folders
  bool may_use_mpi = true;
  double patience = 0;  ///< the seconds of silence after which a rank is lost
  double tolerance = 0;
  std::function<void(const std::string&)> notice;  ///< called only from within the calls below
};

/// A supervisor's part in a run on several ranks. A thread of its own keeps the link, so that a
/// rank is heard to be alive, and rank 0 hears the others, while their workers measure.
class Rank : Pinned {
 public:
  /// Throws Error if there can be no spool.
  Rank(Launch launch, RankSettings settings, const Run& heading);

  /// Rank 0 dismisses the others.
  ~Rank();

  [[nodiscard]] bool leads() const { return launch_.rank == 0; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  /// Gives this rank's share of the devices that it sees. Throws Error if rank 0 is lost, and
  /// Interrupted.
  [[nodiscard]] std::vector<Assignment> offer(const std::vector<DeviceRecord>& devices);

  /// Returns when all have come this far, or rank 0 is lost. Throws Interrupted.
  void wait_at(const Gate& gate);

  void note(const std::string& activity);
  void report(const DeviceRecord& device, std::vector<Result> results);

  /// Only the first call counts. Gathering says what `how` may be.
  void end(const std::string& how);

  /// For rank 0, in place of `offer`: the others get no devices, and all end in good order.
  void call_off();

  /// For rank 0, after `end`: waits until every rank has ended or is lost.
  [[nodiscard]] Run gather();

  /// For the others, after `end`. A launcher may kill all the ranks as soon as one has exited, so
  /// none leaves before the run is saved. False if rank 0 was lost, and so has not saved it.
  [[nodiscard]] bool wait_for_dismissal();

 private:
  /// What the two threads tell each other.
  struct Shared {
    std::vector<std::string> outbox;
    std::vector<std::string> notices;
    std::shared_ptr<const Json> plan;
    std::optional<Gate> opened;
    bool is_linked = false;
    bool is_waiting = false;
    bool has_ended = false;
    bool is_spooling = true;
    bool is_alone = false;
    bool is_gathered = false;
    bool is_dismissed = false;
    bool is_leaving = false;
  };

  void start_post();
  void send(Json report);

  /// Or until `seconds` have passed.
  void wait_until(const std::function<bool(const Shared&)>& condition, double seconds = 1e9);
  void change(const std::function<void(Shared&)>& edit);

  // These run on the link's thread, and are in post.cpp.
  void keep_link(Link& link);
  void lead(Link& link, double now, bool is_time_for_sign);
  void obey(const std::string& line);
  void part(Link& link);

  Launch launch_;
  RankSettings settings_;
  std::filesystem::path folder_;

  std::mutex mutex_;
  std::condition_variable changed_;
  Shared shared_;

  // The link's thread's own. It leaves the coordinator alone once the run is gathered.
  std::optional<Coordinator> coordinator_;
  bool has_ordered_stop_ = false;
  bool is_gathered_ = false;
  bool may_close_ = false;

  std::thread post_;
};

}  // namespace peakline::detail
