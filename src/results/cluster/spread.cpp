#include "results/cluster/spread.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "results/history.hpp"
#include "results/labels.hpp"
#include "results/sensed.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

double rising_rate(const Result& result) {
  return result.rate && result.rate->better == Better::higher && result.rate->value > 0
             ? result.rate->value
             : 0;
}

double calls_a_second(const Result& result) {
  return result.seconds && result.seconds->median > 0 ? 1 / result.seconds->median : 0;
}

double speed_of(const Result& result) {
  return rising_rate(result) > 0 ? rising_rate(result) : calls_a_second(result);
}

std::string model_name(const DeviceRecord& device, ThreadCounts threads) {
  const auto count = sensed::number(device.facts, "compute_units");
  if (device.kind != "cpu" || !count || threads == ThreadCounts::together) {
    return device_model(device);
  }
  return fmt::format("{}, {} thread{}", device_model(device), *count, *count == 1 ? "" : "s");
}

}  // namespace

double Spread::total_rate() const {
  double total = 0;
  for (const Result* result : measured) {
    total += rising_rate(*result);
  }
  return total;
}

SpreadKey spread_key(const Result& result) {
  return {result.benchmark, axes_key(result.axes), result.implementation,
          result.mode == "cold" ? "" : result.mode};
}

std::vector<DeviceModel> spreads_by_model(const Run& run, ThreadCounts threads) {
  std::vector<DeviceModel> models;
  std::map<std::string_view, std::size_t> model_of;
  for (const DeviceRecord& device : run.devices) {
    const std::string name = model_name(device, threads);
    auto model = std::ranges::find(models, name, &DeviceModel::name);
    if (model == models.end()) {
      model = models.insert(model, {.name = name, .devices = {}, .spreads = {}});
    }
    model->devices.push_back(&device);
    model_of[device.id] = static_cast<std::size_t>(model - models.begin());
  }
  std::map<std::pair<std::size_t, SpreadKey>, std::size_t> places;
  for (const Result& result : run.results) {
    const std::size_t model = model_of.at(result.device);
    std::vector<Spread>& spreads = models[model].spreads;
    const auto [place, is_new] = places.try_emplace({model, spread_key(result)}, spreads.size());
    if (is_new) {
      spreads.emplace_back().first = &result;
    }
    Spread& spread = spreads[place->second];
    if (result.status == Status::wrong || result.status == Status::failed) {
      spread.faulty.push_back(&result);
    } else if (speed_of(result) > 0) {
      spread.measured.push_back(&result);
    } else {
      ++spread.skipped;
    }
  }
  for (DeviceModel& model : models) {
    for (Spread& spread : model.spreads) {
      std::ranges::stable_sort(spread.measured, {},
                               [](const Result* result) { return speed_of(*result); });
    }
  }
  return models;
}

double speed_against(const Result& result, const Result& other) {
  // Rates come first, since a benchmark may size its work by the device's speed.
  if (rising_rate(result) > 0 && rising_rate(other) > 0 && result.rate && other.rate &&
      result.rate->unit == other.rate->unit) {
    return rising_rate(result) / rising_rate(other);
  }
  return calls_a_second(other) > 0 ? calls_a_second(result) / calls_a_second(other) : 0;
}

std::string result_title(const Result& result) {
  const std::string title(trim(result.benchmark + ' ' + case_label(result.axes)));
  return result.implementation == "peakline" ? title : title + " by " + result.implementation;
}

}  // namespace peakline::detail
