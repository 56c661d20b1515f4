#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>

#include "support/pinned.hpp"

namespace peakline::detail {

/// The first argument of a worker, and the descriptor that it shares with its supervisor.
inline constexpr const char* worker_command = "--worker";
inline constexpr int worker_descriptor = 3;

/// This program, started again as a worker. It is killed if it outlives this object.
class WorkerProcess : Pinned {
 public:
  explicit WorkerProcess(const std::string& task);
  ~WorkerProcess();

  /// The next line, or nothing if the worker has died or been silent for `patience` seconds;
  /// `why_silent` then says which. Throws Interrupted.
  [[nodiscard]] std::optional<std::string> read_line(double patience);

  [[nodiscard]] const std::string& why_silent() const { return why_silent_; }

  /// Answers a worker that waits at a gate.
  void let_pass() const;

  /// Lets a worker that has finished flush its output and end.
  void wait_briefly();

 private:
  [[nodiscard]] bool has_ended();

  pid_t id_ = 0;
  int pipe_ = -1;
  std::optional<int> status_;
  std::string unread_;
  std::string why_silent_;
};

}  // namespace peakline::detail
