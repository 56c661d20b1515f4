#include "report/cluster/spread_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "report/sensor_text.hpp"
#include "report/survey/wording.hpp"
#include "results/cluster/judge.hpp"
#include "results/cluster/soak.hpp"
#include "results/findings.hpp"
#include "results/labels.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace peakline::detail {
namespace {

std::string speed_text(const Result& result) {
  if (result.rate) {
    return format_rate(result.rate->value, result.rate->unit);
  }
  return result.seconds ? format_seconds(result.seconds->median) : "";
}

Cell spread_check(const Spread& spread) {
  const auto with_status = [&](Status status) {
    return std::ranges::count(spread.faulty, status, &Result::status);
  };
  const auto slow =
      std::ranges::count_if(spread.measured, [](const Result* result) { return is_slow(*result); });
  std::vector<std::string> parts;
  for (const auto& [count, word] : {std::pair(std::ssize(spread.measured) - slow, "ok"),
                                    {slow, "slow"},
                                    {with_status(Status::wrong), "WRONG"},
                                    {with_status(Status::failed), "FAILED"},
                                    {static_cast<std::ptrdiff_t>(spread.skipped), "skipped"}}) {
    if (count != 0) {
      parts.push_back(fmt::format("{} {}", count, word));
    }
  }
  const Tone tone = slow != 0 || spread.skipped != 0 ? Tone::warning : Tone::good;
  return {.text = fmt::format("{}", fmt::join(parts, ", ")),
          .tone = spread.faulty.empty() ? tone : Tone::bad};
}

std::string drift_range(const Spread& spread) {
  std::vector<double> drifts;
  for (const Result* result : spread.measured) {
    if (const auto drift = soak_drift(*result)) {
      drifts.push_back(100 * *drift);
    }
  }
  return drifts.empty() ? ""
                        : fmt::format("{:+.1f}% to {:+.1f}%", std::ranges::min(drifts),
                                      std::ranges::max(drifts));
}

std::vector<Cell> spread_row(const Spread& spread, std::size_t columns) {
  const Result& first = *spread.first;
  std::vector<Cell> row{{first.benchmark},
                        {case_label(first.axes)},
                        {first.implementation == "peakline" ? "" : first.implementation}};
  if (!spread.measured.empty()) {
    const Result& middle = spread.median();
    const bool adds_up = middle.rate && spread.total_rate() > 0;
    row.insert(row.end(), {{speed_text(*spread.measured.front())},
                           {speed_text(middle)},
                           {speed_text(*spread.measured.back())},
                           {adds_up ? format_rate(spread.total_rate(), middle.rate->unit) : ""},
                           {power_text(middle)},
                           {drift_range(spread)}});
  }
  row.resize(columns - 2);
  row.push_back(spread_check(spread));
  row.push_back({spread.measured.size() > 1 ? spread.measured.front()->device : ""});
  return row;
}

}  // namespace

bool is_slow(const Result& result) { return std::ranges::count(result.flags, flag::slow) != 0; }

std::string extent_of(const std::vector<const DeviceRecord*>& devices) {
  std::set<std::string_view> hosts;
  for (const DeviceRecord* device : devices) {
    hosts.insert(host_of_device(device->id));
  }
  return counted(devices.size(), "device") + " on " + counted(hosts.size(), "node");
}

std::vector<const Spread*> shown_spreads(const DeviceModel& model) {
  const auto is_peer = [](const Spread& spread) { return spread.first->role == Role::peer; };
  const bool only_peers = std::ranges::all_of(model.spreads, is_peer);
  std::vector<const Spread*> shown;
  for (const Spread& spread : model.spreads) {
    if (only_peers || !is_peer(spread)) {
      shown.push_back(&spread);
    }
  }
  return shown;
}

Table spread_table(const DeviceModel& model) {
  Table table{.columns = {{"benchmark"},
                          {"case"},
                          {"by"},
                          {"slowest", Align::right},
                          {"median", Align::right},
                          {"fastest", Align::right},
                          {"total", Align::right},
                          {"power", Align::right},
                          {"drift", Align::right},
                          {"check"},
                          {"slowest device"}},
              .rows = {}};
  for (const Spread* spread : shown_spreads(model)) {
    table.rows.push_back(spread_row(*spread, table.columns.size()));
  }
  return table;
}

std::vector<std::string> model_notes(const DeviceModel& model) {
  std::vector<const Result*> results;
  for (const Spread& spread : model.spreads) {
    results.insert(results.end(), spread.measured.begin(), spread.measured.end());
  }
  const std::string state = state_text(results);
  return std::vector<std::string>(state.empty() ? 0 : 1, "sensors: " + state);
}

}  // namespace peakline::detail
