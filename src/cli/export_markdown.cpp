#include <fmt/format.h>

#include "cli/exchange_commands.hpp"
#include "report/markdown.hpp"
#include "report/table.hpp"
#include "results/formats/annotations.hpp"
#include "results/formats/base_unit.hpp"
#include "support/units.hpp"

namespace peakline::detail {
namespace {

/// A unit such as "Iterations Per Minute" takes no prefix.
std::string imported_rate_text(const Rate& rate) {
  const bool takes_prefix = !rate.unit.empty() && base_unit('G' + rate.unit).name == rate.unit;
  return takes_prefix ? format_rate(rate.value, rate.unit)
                      : fmt::format("{} {}", rate.value, rate.unit);
}

std::string imported_run_markdown(const Run& run) {
  const std::vector<std::string> annotations = annotation_columns({&run, 1});
  Table table{.columns = {{"benchmark"},
                          {"case"},
                          {"device"},
                          {"implementation"},
                          {"time", Align::right},
                          {"value", Align::right},
                          {"better"},
                          {"status"}},
              .rows = {}};
  for (const std::string& name : annotations) {
    table.columns.push_back({name});
  }
  for (const Result& result : run.results) {
    const DeviceRecord& device = listed_device(run, result);
    std::vector<Cell>& row = table.rows.emplace_back(std::vector<Cell>{
        {result.benchmark},
        {to_text(result.axes)},
        {device.name == device.id ? device.id : fmt::format("{} ({})", device.name, device.id)},
        {result.implementation == run.source.format ? "" : result.implementation},
        {result.seconds ? format_seconds(result.seconds->median) : ""},
        {result.rate ? imported_rate_text(*result.rate) : ""},
        {result.rate && result.rate->better == Better::lower ? "lower" : ""},
        {result.status == Status::ok
             ? ""
             : fmt::format("{}: {}", name_of(result.status), result.reason)}});
    for (const std::string& name : annotations) {
      const Value* value = find_annotation(run, device, result, name);
      row.push_back({value != nullptr ? to_text(*value) : ""});
    }
  }
  return fmt::format("# {}\n\nImported from {}{}. Peakline has not checked these figures.\n\n{}",
                     escape_markdown(run.label.empty() ? run.source.file : run.label),
                     escape_markdown(run.source.file),
                     run.started.empty() ? "" : ", measured " + escape_markdown(run.started),
                     render_markdown(table));
}

}  // namespace

std::string export_markdown(const std::vector<Run>& runs) {
  std::string text;
  for (const Run& run : runs) {
    text.append(text.empty() ? "" : "\n")
        .append(run.source.format.empty() ? write_markdown(run) : imported_run_markdown(run));
  }
  return text;
}

}  // namespace peakline::detail
