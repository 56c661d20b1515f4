#include "results/formats/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "results/formats/annotations.hpp"
#include "support/text.hpp"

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

std::string known_number_cell(double number) { return number > 0 ? fmt::format("{}", number) : ""; }

std::string value_cell(const Value* value) {
  if (value == nullptr) {
    return {};
  }
  return std::holds_alternative<std::string>(*value) ? text_cell(to_text(*value)) : to_text(*value);
}

Cells cells_of(const Run& run, const DeviceRecord& device, const Result& result) {
  const std::size_t samples = sample_count(result);
  return {
      {"run", text_cell(run.id)},
      {"label", text_cell(run.label)},
      {"started", text_cell(run.started)},
      {"device", text_cell(result.device)},
      {"device_name", text_cell(device.name)},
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
      {"wall_seconds", known_number_cell(result.seconds ? result.seconds->wall_median : 0)},
      {"samples", samples > 0 ? std::to_string(samples) : ""},
      {"stopped", text_cell(result.stopped)},
      {"value", number_cell(result.rate, &Rate::value)},
      {"unit", text_cell(result.rate ? result.rate->unit : "")},
      {"limit_fraction", number_cell(result.limit, &Limit::fraction)},
      {"limit_of", text_cell(result.limit ? result.limit->of : "")},
      {"counters", text_cell(to_text(result.counters))},
      {"flags", text_cell(fmt::format("{}", fmt::join(result.flags, " ")))},
      {"reason", text_cell(result.reason)},
      {"better", text_cell(result.rate ? name_of(result.rate->better) : "")},
  };
}

}  // namespace

std::vector<std::string> csv_headings() {
  std::vector<std::string> headings;
  for (const auto& [heading, cell] : cells_of({}, {}, {})) {
    headings.emplace_back(heading);
  }
  return headings;
}

std::string write_csv(const std::vector<Run>& runs) {
  const std::vector<std::string> headings = csv_headings();
  const std::vector<std::string> annotations = annotation_columns(runs);
  std::string csv = fmt::format("{}", fmt::join(headings, ","));
  for (const std::string& name : annotations) {
    const bool is_taken =
        std::ranges::count(headings, lower_case(name)) != 0 || lower_case(name) == "date";
    csv += ',' + text_cell(is_taken ? name + " (annotation)" : name);
  }
  csv += '\n';
  for (const Run& run : runs) {
    for (const Result& result : run.results) {
      const DeviceRecord& device = listed_device(run, result);
      for (const auto& [heading, cell] : cells_of(run, device, result)) {
        csv += cell + ',';
      }
      for (const std::string& name : annotations) {
        csv += value_cell(find_annotation(run, device, result, name)) + ',';
      }
      csv.back() = '\n';
    }
  }
  return csv;
}

}  // namespace peakline::detail
