#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/tracking/tracking.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

std::string devices_in_brief(const Run& run) {
  constexpr std::size_t most_named = 3;
  if (run.devices.size() > most_named) {
    return counted(run.devices.size(), "device");
  }
  std::vector<std::string> names;
  names.reserve(run.devices.size());
  for (const DeviceRecord& device : run.devices) {
    names.push_back(run.source.format.empty() ? device.id : device.name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

Cell run_notes(const ListedRun& listed) {
  const Run& run = listed.run;
  std::vector<std::string> notes;
  if (!listed.is_finished || run.interrupted) {
    notes.emplace_back(listed.is_finished ? "interrupted" : "unfinished");
  }
  const Tone tone = notes.empty() ? Tone::plain : Tone::warning;
  if (!run.source.format.empty()) {
    notes.push_back("from " + run.source.format);
  }
  if (!run.annotations.empty()) {
    notes.push_back(to_text(run.annotations));
  }
  for (const DeviceRecord& device : run.devices) {
    // An imported table's columns would fill the screen.
    if (!device.annotations.empty() && (run.source.format.empty() || run.devices.size() == 1)) {
      notes.push_back(device.id + ": " + to_text(device.annotations));
    }
  }
  return {.text = fmt::format("{}", fmt::join(notes, "; ")), .tone = tone};
}

}  // namespace

Table run_list_table(std::span<const ListedRun> runs) {
  Table table{.columns = {{"run", Align::right},
                          {"date (UTC)"},
                          {"label"},
                          {"commit"},
                          {"host"},
                          {"devices"},
                          {"results", Align::right},
                          {""}},
              .rows = {}};
  for (const ListedRun& listed : runs) {
    const Value* host = find(listed.run.system, "host");
    table.rows.push_back({{std::to_string(listed.number)},
                          {date_to_the_minute(listed.date)},
                          {listed.run.label},
                          {abbreviated_commit(listed.run.commit)},
                          {host != nullptr ? to_text(*host) : ""},
                          {devices_in_brief(listed.run)},
                          {std::to_string(listed.results)},
                          run_notes(listed)});
  }
  return table;
}

Table reference_list_table(std::span<const ListedRun> references) {
  Table table{
      .columns = {{"run"}, {"date (UTC)"}, {"device"}, {"driver"}, {"results", Align::right}},
      .rows = {}};
  for (const ListedRun& listed : references) {
    for (const DeviceRecord& device : listed.run.devices) {
      const Value* driver = find(device.facts, "driver");
      table.rows.push_back({{listed.run.label},
                            {date_to_the_minute(listed.date)},
                            {device.name},
                            {driver != nullptr ? to_text(*driver) : ""},
                            {std::to_string(listed.results)}});
    }
  }
  return table;
}

}  // namespace peakline::detail
