#pragma once

// What makes results of different runs one case, and their figures comparable.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "results/changes.hpp"
#include "results/record.hpp"

namespace peakline::detail {

/// A case by one implementation on one model of device. The host is no part of it, since CI
/// runners and a cluster's nodes change their names.
struct CaseKey {
  std::string benchmark;
  Fields axes;
  std::string implementation;
  std::string mode;    ///< empty for cold, as in most imported results
  std::string device;  ///< from `device_models`
};

/// Its name, and its back end if that is not the chip's own.
[[nodiscard]] std::string device_model(const DeviceRecord& device);

/// By device id: "NVIDIA H100", "NVIDIA H100 (opencl)", and "NVIDIA H100 #2" for a second one.
using DeviceModels = std::map<std::string, std::string>;
[[nodiscard]] DeviceModels device_models(const Run& run);

[[nodiscard]] CaseKey case_key(const Result& result, const DeviceModels& models);

/// Without capitals and underscores.
[[nodiscard]] std::string loose_name(std::string_view name);

/// The same whatever the order of the axes and the spelling of their names.
[[nodiscard]] std::string axes_key(const Fields& axes);

/// A result's figures. One that is absent, or not positive, is 0.
struct CaseFigure {
  double seconds = 0;
  double rate = 0;
  std::string unit;
  Better better = Better::higher;  ///< of the rate
  bool verified = false;
  double error = 0;     ///< half the 95% interval, as a share of the figure; 0 if unknown
  double cpu_wait = 0;  ///< see contention.hpp
};

[[nodiscard]] std::optional<CaseFigure> case_figure(const Result& result);

/// Which of their figures some results are compared by.
struct FigureScale {
  bool is_time = true;
  std::string unit = "s";
  Better better = Better::lower;

  /// 0 if the figure has none on this scale.
  [[nodiscard]] double value(const CaseFigure& figure) const;

  /// Grows as the value gets worse.
  [[nodiscard]] double log_cost(double value) const;
};

/// The time, unless some have none or the benchmark sized its work differently from run to run.
[[nodiscard]] std::optional<FigureScale> common_scale(std::span<const CaseFigure> figures);

struct HistoryPoint {
  std::int64_t run = 0;  ///< its number in the store
  std::string label;
  std::string date;  ///< when it started, or else when it was stored
  std::string commit;
  std::string device_id;
  CaseFigure figure;
};

struct CaseHistory {
  CaseKey key;
  FigureScale scale;
  std::vector<HistoryPoint> points;  ///< oldest first; each has a value on the scale

  [[nodiscard]] std::vector<double> values() const;
  [[nodiscard]] std::vector<double> errors() const;

  /// Where the values moved to another level. Contended points count for little.
  [[nodiscard]] std::vector<LevelChange> changes(double threshold = default_threshold) const;
};

/// One history, unless the points have no scale in common.
[[nodiscard]] std::vector<CaseHistory> split_by_scale(const CaseKey& key,
                                                      std::vector<HistoryPoint> points);

}  // namespace peakline::detail
