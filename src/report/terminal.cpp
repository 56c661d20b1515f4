#include "report/terminal.hpp"

#include "report/cluster/spread_table.hpp"
#include "report/findings_text.hpp"
#include "report/summary.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

std::string indented(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    text += "  " + single_line(line) + '\n';
  }
  return text;
}

}  // namespace

std::string device_heading(const DeviceRecord& device) {
  return single_line(device.id + "  " + device.name) + '\n' + indented(describe(device));
}

std::string device_report(const DeviceRecord& device, const std::vector<Result>& results,
                          Colour colour) {
  const DeviceSummary summary = summarise_device(device, results);
  return device_heading(device) + render_text(summary.table, colour) + indented(summary.notes);
}

std::string cluster_report(const Run& run, Colour colour) {
  std::string text;
  for (const DeviceModel& model : spreads_by_model(run)) {
    text += (text.empty() ? "" : "\n") + single_line(model.name) + ": " + extent_of(model.devices) +
            '\n' + render_text(spread_table(model), colour) + indented(model_notes(model));
  }
  return text;
}

std::string findings_report(const Run& run, Colour colour) {
  std::string text;
  for (const FindingGroup& group : group_findings(run.findings)) {
    const Tone concern = group.fails ? Tone::bad : Tone::warning;
    for (const std::string& line : group.lines) {
      text +=
          "  " + painted(single_line(line), group.is_good ? Tone::good : concern, colour) + '\n';
    }
    text += group.advice.empty() ? "" : "    " + single_line(group.advice) + '\n';
  }
  return text.empty() ? "" : "\nFindings\n" + text;
}

}  // namespace peakline::detail
