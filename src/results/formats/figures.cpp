#include "results/formats/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "results/formats/base_unit.hpp"
#include "results/statistics.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

/// The 97.5th percentile. Past the table, the series is good to 0.2%.
double student_factor(std::size_t freedom) {
  constexpr std::array few{12.706, 4.303, 3.182, 2.776, 2.571};
  const auto n = static_cast<double>(freedom);
  return freedom <= few.size() ? few.at(freedom - 1) : 1.96 + 2.373 / n + 3.2 / (n * n);
}

}  // namespace

Result imported_result(std::string benchmark, std::string device, std::string implementation) {
  Result result;
  result.benchmark = std::move(benchmark);
  result.device = std::move(device);
  result.implementation = std::move(implementation);
  return result;
}

DeviceRecord imported_device(std::string id, std::string name) {
  DeviceRecord device;
  device.name = std::move(name);
  if (device.name.empty()) {
    device.name = id;
  }
  device.id = std::move(id);
  return device;
}

Seconds seconds_of_samples(std::vector<double> samples) {
  const MedianEstimate estimate = estimate_median(samples);
  Seconds seconds;
  seconds.median = estimate.median;
  seconds.mean = mean(samples);
  seconds.ci_low = estimate.low;
  seconds.ci_high = estimate.high;
  seconds.samples = std::move(samples);
  return seconds;
}

Seconds seconds_of_summary(double centre, std::size_t count, double deviation) {
  Seconds seconds;
  seconds.median = seconds.mean = centre;
  seconds.count = count;
  seconds.deviation = deviation > 0 && deviation <= largest_figure ? deviation : 0;
  const double error = count < 2 ? 0
                                 : student_factor(count - 1) * seconds.deviation /
                                       std::sqrt(static_cast<double>(count));
  seconds.ci_low = std::max(0.0, centre - error);
  seconds.ci_high = std::min(largest_figure, centre + error);
  return seconds;
}

void set_figure(Result& result, ToolFigure figure) {
  const BaseUnit unit = base_unit(figure.unit);
  const bool is_time = unit.name == "s" && figure.better != Better::higher;
  figure.samples.push_back(figure.value);
  for (double& number : figure.samples) {
    const double scaled = unit.scale(number);
    if (std::isnan(scaled) || std::abs(scaled) > largest_figure || (is_time && scaled <= 0)) {
      reject(result, Status::failed,
             fmt::format("the file gives {} as its {}", number, is_time ? "time" : "figure"));
      return;
    }
    number = scaled;
  }
  const double value = figure.samples.back();
  figure.samples.pop_back();
  if (!is_time) {
    result.rate = {.value = value,
                   .unit = unit.name,
                   .better = figure.better.value_or(Better::higher),
                   .samples = std::move(figure.samples)};
  } else if (figure.samples.empty()) {
    result.seconds = seconds_of_summary(value);
  } else {
    result.seconds.emplace(seconds_of_samples(std::move(figure.samples))).mean = value;
  }
}

Value value_of_text(std::string_view text) {
  if (const auto whole = parse_number<std::int64_t>(text)) {
    return *whole;
  }
  if (const auto real = parse_number<double>(text); real && std::isfinite(*real)) {
    return *real;
  }
  return std::string(text);
}

}  // namespace peakline::detail
