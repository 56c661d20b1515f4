#pragma once

// Runs, rearranged as a report reads them: by benchmark, case and device. It points into the runs.

#include <cstddef>
#include <string>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail::report {

/// A device in one machine, under one label. Runs that differ in none of these share a set-up.
struct Setup {
  const Run* run = nullptr;  ///< the newest
  const DeviceRecord* device = nullptr;
  Fields annotations;    ///< of the device and its runs
  std::string hardware;  ///< the same for that model of device in any run and machine
  std::string name;
  std::string qualifier;  ///< tells it from others of that name

  [[nodiscard]] std::string label() const;
};

struct Reading {
  const Result* result = nullptr;
  const Run* run = nullptr;
  std::size_t setup = 0;
  bool stands = true;  ///< no later run in its set-up has replaced it
};

/// What the figures of a case are compared by.
struct Measure {
  bool is_time = true;
  std::string unit = "s";
  Better better = Better::lower;

  bool operator==(const Measure&) const = default;
};

struct CaseReadings {
  Fields axes;     ///< as they are shown: a model has its name, not its hash
  Fields varying;  ///< those in which the benchmark's cases differ
  Measure measure;
  std::vector<Reading> all;  ///< oldest first
  std::vector<Reading> standing;
  std::vector<Reading> peers;  ///< of those standing
};

struct Topic {
  std::string benchmark;
  std::string anchor;
  Fields constants;  ///< the axes that all its cases share
  std::vector<CaseReadings> cases;
};

struct Survey {
  std::vector<const Run*> runs;  ///< oldest first, and undated ones before all
  std::vector<Setup> setups;
  std::vector<Topic> topics;

  /// Set-ups of one device count once.
  [[nodiscard]] std::size_t device_count() const;

  /// Of its largest run on several ranks, or 0.
  [[nodiscard]] std::size_t node_count() const;
};

/// The runs whose ids are in `apart` share no set-up with the others.
[[nodiscard]] Survey survey_of(const std::vector<Run>& runs, const std::vector<std::string>& apart);

[[nodiscard]] std::string host_of(const Run& run);

/// "2026-12-25" and "10:00", or empty.
[[nodiscard]] std::string day_of(const Run& run);
[[nodiscard]] std::string time_of(const Run& run);

}  // namespace peakline::detail::report
