#include "results/formats/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <peakline/error.hpp>

#include "results/formats/base_unit.hpp"
#include "results/formats/formats.hpp"
#include "results/statistics.hpp"
#include "support/text.hpp"

namespace peakline::detail {

std::string short_name(std::string_view name) {
  if (name.size() > longest_name) {
    throw InvalidArgument(fmt::format("a name is longer than the limit of {} bytes", longest_name));
  }
  return std::string(name);
}

Run imported_run(std::string format) {
  Run run;
  run.source.format = std::move(format);
  return run;
}

Result& add_result(Run& run, Result result) {
  if (run.results.size() == most_results) {
    throw InvalidArgument(fmt::format("a run has more than the limit of {} results", most_results));
  }
  return run.results.emplace_back(std::move(result));
}

void add_note(Run& run, std::string_view note) {
  constexpr std::size_t most_notes = 100;
  std::vector<std::string>& notes = run.source.notes;
  if (notes.size() < most_notes) {
    notes.push_back(single_line(note));
    return;
  }
  notes.resize(most_notes + 1);
  const auto more = parse_number<std::size_t>(split(notes.back(), ' ').front()).value_or(0);
  notes.back() = fmt::format("{} more notes", more + 1);
}

Result imported_result(std::string_view benchmark, std::string_view device,
                       std::string_view implementation) {
  Result result;
  result.benchmark = short_name(benchmark);
  result.device = short_name(device);
  result.implementation = short_name(implementation);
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
                                 : student_quantile(0.025, static_cast<double>(count - 1)) *
                                       seconds.deviation / std::sqrt(static_cast<double>(count));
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

void set_summarised_time(Result& result, const TimeSummary& time) {
  set_figure(result, {.value = time.mean, .unit = "s", .better = {}, .samples = {time.median}});
  if (result.status == Status::ok) {
    const bool is_counted = time.count > 0 && time.count < 0x1p53;
    const std::size_t count = is_counted ? static_cast<std::size_t>(time.count) : 0;
    result.seconds.emplace(seconds_of_summary(time.median, count, time.deviation)).mean = time.mean;
  }
}

void set_rate_beside_time(Result& result, double value, std::string unit) {
  if (result.seconds && value > 0 && value <= largest_figure) {
    result.rate = {.value = value, .unit = std::move(unit)};
  }
}

void add_fact(DeviceRecord& device, std::string_view name, Value value) {
  const auto taken = {"id", "name", "kind", "annotations", "error"};
  if (std::ranges::count(taken, name) == 0 && device.facts.size() + taken.size() < most_fields) {
    set(device.facts, std::string(name), std::move(value));
  }
}

std::string unit_of_figure(const Result& result) {
  const std::string time = result.seconds ? "s" : "";
  return result.rate ? result.rate->unit : time;
}

std::string field_text(const Fields& fields, std::string_view name) {
  const Value* value = find(fields, name);
  return value != nullptr ? to_text(*value) : "";
}

std::optional<double> number_of(const Value* value) {
  if (const auto* whole = std::get_if<std::int64_t>(value)) {
    return static_cast<double>(*whole);
  }
  const auto* real = std::get_if<double>(value);
  return real != nullptr ? std::optional(*real) : std::nullopt;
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
