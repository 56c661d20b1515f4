#include "report/terminal.hpp"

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

}  // namespace peakline::detail
