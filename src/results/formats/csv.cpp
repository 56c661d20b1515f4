#include "results/formats/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace peakline::detail {
namespace {

std::string text_cell(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  const bool looks_like_formula =
      first != std::string_view::npos &&
      std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
  std::string cell = looks_like_formula ? "'" : "";
  for (const char letter : text) {
    cell.append(letter == '"' ? 2 : 1, letter);
  }
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

template <class Part>
std::string number_cell(const std::optional<Part>& part, double Part::* member) {
  return part ? fmt::format("{}", (*part).*member) : "";
}

using Cells = std::vector<std::pair<std::string_view, std::string>>;

Cells cells_of(const Run& run, const Result& result) {
  const auto device = std::ranges::find(run.devices, result.device, &DeviceRecord::id);
  return {
      {"run", text_cell(run.id)},
      {"label", text_cell(run.label)},
      {"started", text_cell(run.started)},
      {"device", text_cell(result.device)},
      {"device_name", text_cell(device == run.devices.end() ? "" : device->name)},
      {"benchmark", text_cell(result.benchmark)},
      {"axes", text_cell(to_text(result.axes))},
      {"implementation", text_cell(result.implementation)},
      {"implementation_version", text_cell(result.implementation_version)},
      {"role", text_cell(name_of(result.role))},
      {"mode", text_cell(result.mode)},
      {"status", text_cell(name_of(result.status))},
      {"verified", result.verified ? "true" : "false"},
      {"seconds", number_cell(result.seconds, &Seconds::median)},
      {"ci_low", number_cell(result.seconds, &Seconds::ci_low)},
      {"ci_high", number_cell(result.seconds, &Seconds::ci_high)},
      {"wall_seconds", number_cell(result.seconds, &Seconds::wall_median)},
      {"samples", result.seconds ? std::to_string(result.seconds->samples.size()) : ""},
      {"stopped", text_cell(result.stopped)},
      {"value", number_cell(result.rate, &Rate::value)},
      {"unit", text_cell(result.rate ? result.rate->unit : "")},
      {"limit_fraction", number_cell(result.limit, &Limit::fraction)},
      {"limit_of", text_cell(result.limit ? result.limit->of : "")},
      {"counters", text_cell(to_text(result.counters))},
      {"flags", text_cell(fmt::format("{}", fmt::join(result.flags, " ")))},
      {"reason", text_cell(result.reason)},
  };
}

template <class Member>
void append_row(std::string& csv, const Cells& cells, Member member) {
  for (const auto& cell : cells) {
    csv += cell.*member;
    csv += ',';
  }
  csv.back() = '\n';
}

}  // namespace

std::string write_csv(const std::vector<Run>& runs) {
  std::string csv;
  append_row(csv, cells_of({}, {}), &Cells::value_type::first);
  for (const Run& run : runs) {
    for (const Result& result : run.results) {
      append_row(csv, cells_of(run, result), &Cells::value_type::second);
    }
  }
  return csv;
}

}  // namespace peakline::detail
