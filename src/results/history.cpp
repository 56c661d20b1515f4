#include "results/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <utility>

#include "results/contention.hpp"
#include "results/statistics.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

double positive_or_zero(double value) { return std::isfinite(value) && value > 0 ? value : 0; }

FigureScale rate_scale(const CaseFigure& figure) {
  return {.is_time = false, .unit = figure.unit, .better = figure.better};
}

/// Another tool's rate may come from another clock, so only our own tell the amount of work.
bool work_varies(std::span<const CaseFigure> figures) {
  const CaseFigure& first = figures.front();
  return std::ranges::all_of(figures, &CaseFigure::verified) &&
         std::ranges::any_of(figures, [&](const CaseFigure& other) {
           const double work_ratio = other.rate * other.seconds / (first.rate * first.seconds);
           return other.rate != first.rate && std::abs(work_ratio - 1) > 1e-6;
         });
}

}  // namespace

std::string device_model(const DeviceRecord& device) {
  std::string model = device.name.empty() ? device.id : device.name;
  // The same chip runs other code through these back ends than through its own.
  for (const std::string_view backend : {"opencl", "vulkan"}) {
    if (split(device.id, '/').back().starts_with(fmt::format("{}:", backend))) {
      model += fmt::format(" ({})", backend);
    }
  }
  return model;
}

DeviceModels device_models(const Run& run) {
  DeviceModels models;
  std::map<std::string, int> seen;
  for (const DeviceRecord& device : run.devices) {
    const std::string model = device_model(device);
    const int count = ++seen[model];
    models[device.id] = count == 1 ? model : fmt::format("{} #{}", model, count);
  }
  return models;
}

CaseKey case_key(const Result& result, const DeviceModels& models) {
  const auto model = models.find(result.device);
  return {.benchmark = result.benchmark,
          .axes = result.axes,
          .implementation = result.implementation,
          .mode = result.mode == "cold" ? "" : result.mode,
          .device = model == models.end() ? result.device : model->second};
}

std::string loose_name(std::string_view name) {
  std::string folded = lower_case(name);
  std::erase(folded, '_');
  return folded;
}

std::string axes_key(const Fields& axes) {
  std::vector<std::string> parts;
  parts.reserve(axes.size());
  for (const auto& [name, value] : axes) {
    const auto* real = std::get_if<double>(&value);
    // 1e6 is 1000000, and the length keeps a value from passing for two.
    const std::string text = real != nullptr && *real == std::floor(*real)
                                 ? fmt::format("{:.0f}", *real)
                                 : to_text(value);
    parts.push_back(fmt::format("{}={}:{};", loose_name(name), text.size(), text));
  }
  std::ranges::sort(parts);
  std::string key;
  for (const std::string& part : parts) {
    key += part;
  }
  return key;
}

std::optional<CaseFigure> case_figure(const Result& result) {
  CaseFigure figure;
  figure.verified = result.verified;
  figure.cpu_wait = cpu_wait(result);
  if (const auto& rate = result.rate) {
    figure.rate = positive_or_zero(rate->value);
    figure.unit = rate->unit;
    figure.better = rate->better;
    figure.error = rate->samples.empty() ? 0 : estimate_median(rate->samples).relative_error();
  }
  if (const auto& seconds = result.seconds) {
    figure.seconds = positive_or_zero(seconds->median);
    figure.error = (seconds->ci_high - seconds->ci_low) / 2 / seconds->median;
  }
  figure.error = positive_or_zero(figure.error);
  const bool has_figure = result.status == Status::ok && (figure.seconds > 0 || figure.rate > 0);
  return has_figure ? std::optional(figure) : std::nullopt;
}

double FigureScale::value(const CaseFigure& figure) const {
  if (is_time) {
    return figure.seconds;
  }
  return figure.unit == unit && figure.better == better ? figure.rate : 0;
}

double FigureScale::log_cost(double value) const {
  return better == Better::lower ? std::log(value) : -std::log(value);
}

std::optional<FigureScale> common_scale(std::span<const CaseFigure> figures) {
  const auto suits_all = [&](const FigureScale& scale) {
    return std::ranges::all_of(figures,
                               [&](const CaseFigure& figure) { return scale.value(figure) > 0; });
  };
  FigureScale rate = rate_scale(figures.front());
  const bool all_have_times = suits_all({});
  if (suits_all(rate) && (!all_have_times || work_varies(figures))) {
    return rate;
  }
  return all_have_times ? std::optional(FigureScale{}) : std::nullopt;
}

std::vector<double> CaseHistory::values() const {
  std::vector<double> all(points.size());
  std::ranges::transform(points, all.begin(),
                         [&](const HistoryPoint& point) { return scale.value(point.figure); });
  return all;
}

std::vector<double> CaseHistory::errors() const {
  std::vector<double> all(points.size());
  std::ranges::transform(points, all.begin(),
                         [](const HistoryPoint& point) { return point.figure.error; });
  return all;
}

std::vector<LevelChange> CaseHistory::changes(double threshold) const {
  std::vector<double> doubts = errors();
  for (std::size_t i = 0; i < points.size(); ++i) {
    doubts[i] += most_log_slowdown(points[i].figure.cpu_wait);
  }
  return find_changes(values(), doubts, threshold);
}

std::vector<CaseHistory> split_by_scale(const CaseKey& key, std::vector<HistoryPoint> points) {
  std::vector<CaseHistory> histories;
  while (!points.empty()) {
    std::vector<CaseFigure> figures(points.size());
    std::ranges::transform(points, figures.begin(), &HistoryPoint::figure);
    const CaseFigure& newest = figures.back();
    const FigureScale scale =
        common_scale(figures).value_or(newest.seconds > 0 ? FigureScale{} : rate_scale(newest));
    CaseHistory history{.key = key, .scale = scale, .points = {}};
    for (HistoryPoint& point : std::exchange(points, {})) {
      (scale.value(point.figure) > 0 ? history.points : points).push_back(std::move(point));
    }
    if (history.points.empty()) {
      break;
    }
    histories.push_back(std::move(history));
  }
  return histories;
}

}  // namespace peakline::detail
