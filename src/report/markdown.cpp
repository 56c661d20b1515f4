#include "report/markdown.hpp"

#include <fmt/format.h>

#include "report/cluster/spread_table.hpp"
#include "report/findings_text.hpp"
#include "report/summary.hpp"

namespace peakline::detail {
namespace {

std::string bullets(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    text += "- " + escape_markdown(line) + '\n';
  }
  return lines.empty() ? text : text + '\n';
}

std::string devices_markdown(const Run& run) {
  std::string text;
  for (const DeviceRecord& device : run.devices) {
    const DeviceSummary summary = summarise_device(device, run.results);
    text += fmt::format("## {}\n\n{}{}\n{}", escape_markdown(device.id + ' ' + device.name),
                        bullets(describe(device)), render_markdown(summary.table),
                        bullets(summary.notes));
  }
  return text;
}

std::string cluster_markdown(const Run& run) {
  std::string text;
  for (const DeviceModel& model : spreads_by_model(run)) {
    text +=
        fmt::format("## {}: {}\n\n{}\n{}", escape_markdown(model.name), extent_of(model.devices),
                    render_markdown(spread_table(model)), bullets(model_notes(model)));
  }
  return text;
}

std::string findings_markdown(const Run& run) {
  std::string text;
  for (const FindingGroup& group : group_findings(run.findings)) {
    text += bullets(group.lines);
    text += group.advice.empty() ? "" : escape_markdown(group.advice) + "\n\n";
  }
  return text.empty() ? "" : "## Findings\n\n" + text;
}

}  // namespace

std::string write_markdown(const Run& run) {
  std::string text = fmt::format("# Peakline run{}{}\n\nStarted {} with Peakline {}.{}\n\n",
                                 run.label.empty() ? "" : ": ", escape_markdown(run.label),
                                 escape_markdown(run.started), escape_markdown(run.version),
                                 run.interrupted ? " It was interrupted." : "");
  text += run.nodes.empty() ? devices_markdown(run) : cluster_markdown(run);
  text += findings_markdown(run);
  Table machine{.columns = {{"fact"}, {"value"}}, .rows = {}};
  for (const auto& [name, value] : run.system) {
    machine.rows.push_back({{name}, {to_text(value)}});
  }
  return text + "## Machine\n\n" + render_markdown(machine);
}

}  // namespace peakline::detail
