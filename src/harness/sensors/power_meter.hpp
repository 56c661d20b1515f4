#pragma once

#include <cstddef>
#include <optional>

namespace peakline::detail {

/// The mean power from readings of an energy counter that moves in steps. Only the time between its
/// first and last step counts: a reading in between is up to a whole tick out of date.
class PowerMeter {
 public:
  explicit PowerMeter(double tick_seconds) : tick_seconds_(tick_seconds) {}

  /// One reading that failed spoils them all.
  void add(double seconds, std::optional<double> joules);

  [[nodiscard]] bool has_failed() const { return has_failed_; }

  /// From the first step to the last.
  [[nodiscard]] double seconds() const;
  [[nodiscard]] std::optional<double> watts() const;

  /// False while a step that was seen late would weigh much in `seconds`.
  [[nodiscard]] bool is_well_timed() const;

 private:
  struct Reading {
    double seconds = 0;
    double joules = 0;
  };

  [[nodiscard]] double seen_seconds() const;
  [[nodiscard]] std::optional<double> ticked_seconds() const;

  double tick_seconds_;
  bool has_failed_ = false;
  std::optional<double> latest_joules_;
  std::size_t steps_ = 0;
  Reading first_step_;
  Reading last_step_;
};

}  // namespace peakline::detail
