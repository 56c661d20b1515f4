#include "results/formats/table/exported_columns.hpp"

#include <algorithm>
#include <initializer_list>

#include "results/formats/csv.hpp"
#include "results/formats/formats.hpp"
#include "results/formats/table/cells.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

/// "a=1 b=two words"
Fields fields_of_text(std::string_view text) {
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const std::string_view word : split(text, ' ')) {
    const std::size_t sign = word.find('=');
    if (sign != std::string_view::npos && sign > 0 && pairs.size() < most_fields) {
      pairs.emplace_back(word.substr(0, sign), word.substr(sign + 1));
    } else if (!pairs.empty()) {
      pairs.back().second.append(" ").append(word);
    } else if (!word.empty()) {
      pairs.emplace_back("case", word);
    }
  }
  Fields fields;
  for (const auto& [name, value] : pairs) {
    set(fields, name, value_of_text(value));
  }
  return fields;
}

template <class Enum>
Enum enum_in(const CsvReader& table, std::string_view name, std::initializer_list<Enum> all) {
  const std::size_t column = table.column(name);
  for (const Enum candidate : all) {
    if (name_of(candidate) == table.text(column)) {
      return candidate;
    }
  }
  table.refuse_cell(column, "is not a known " + std::string(name));
}

}  // namespace

std::size_t count_exported_columns(const CsvReader& table) {
  const std::vector<std::string> ours = csv_headings();
  const bool is_ours = table.headings().size() >= ours.size() &&
                       std::equal(ours.begin(), ours.end(), table.headings().begin());
  return is_ours ? ours.size() : 0;
}

void read_exported_columns(CsvReader& table, TableRow& row) {
  const auto text = [&](std::string_view name) { return text_in(table, table.column(name)); };
  const auto number = [&](std::string_view name, double otherwise) {
    const auto figure = figure_in(table, table.column(name));
    return figure && figure->value >= 0 ? figure->value : otherwise;
  };
  row.run = text("run");
  row.label = text("label");
  row.date = text("started");
  row.device_name = text("device_name");
  Result& result = row.result;
  result.axes = fields_of_text(text("axes"));
  result.counters = fields_of_text(text("counters"));
  result.implementation_version = text("implementation_version");
  result.role = enum_in(table, "role", {Role::own, Role::peer, Role::step});
  result.mode = text("mode");
  if (const std::string flags = text("flags"); !flags.empty()) {
    for (const std::string_view raised : split(flags, ' ')) {
      result.flags.emplace_back(raised);
    }
  }
  const Status status =
      enum_in(table, "status", {Status::ok, Status::skipped, Status::failed, Status::wrong});
  if (status != Status::ok) {
    reject(result, status, text("reason"));
  }
  if (result.status != Status::ok) {
    return;
  }
  result.verified = lower_case(text("verified")) == "true";
  result.stopped = text("stopped");
  if (auto& seconds = result.seconds) {
    seconds->ci_low = number("ci_low", seconds->median);
    seconds->ci_high = number("ci_high", seconds->median);
    seconds->wall_median = number("wall_seconds", 0);
    seconds->count = static_cast<std::size_t>(std::min(number("samples", 0), 0x1p53));
  }
  if (const std::string of = text("limit_of"); !of.empty()) {
    result.limit = {.fraction = number("limit_fraction", 0), .of = of, .peak = {}};
  }
}

}  // namespace peakline::detail
