#include "report/markdown.hpp"

#include <fmt/format.h>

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

}  // namespace

std::string write_markdown(const Run& run) {
  std::string text = fmt::format("# Peakline run{}{}\n\nStarted {} with Peakline {}.{}\n\n",
                                 run.label.empty() ? "" : ": ", escape_markdown(run.label),
                                 escape_markdown(run.started), escape_markdown(run.version),
                                 run.interrupted ? " It was interrupted." : "");
  for (const DeviceRecord& device : run.devices) {
    const DeviceSummary summary = summarise_device(device, run.results);
    text += fmt::format("## {}\n\n{}{}\n{}", escape_markdown(device.id + ' ' + device.name),
                        bullets(describe(device)), render_markdown(summary.table),
                        bullets(summary.notes));
  }
  Table machine{.columns = {{"fact"}, {"value"}}, .rows = {}};
  for (const auto& [name, value] : run.system) {
    machine.rows.push_back({{name}, {to_text(value)}});
  }
  return text + "## Machine\n\n" + render_markdown(machine);
}

}  // namespace peakline::detail
