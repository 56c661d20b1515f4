#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "report/sections/sections.hpp"
#include "report/survey/wording.hpp"
#include "support/units.hpp"

namespace peakline::detail::report {
namespace {

/// A fact whose name ends in its unit, such as `cache_bytes`.
struct UnitSuffix {
  std::string_view suffix;
  std::string_view spoken;
  std::string (*word)(double);
};

constexpr std::array<UnitSuffix, 4> unit_suffixes{{
    {"_bytes", "", format_bytes},
    {"_hz", "", [](double hertz) { return fmt::format("{:.0f} MHz", hertz / 1e6); }},
    {"_flops", "", [](double flops) { return format_rate(flops, "FLOP/s"); }},
    {"_bytes_per_second", " bandwidth", [](double rate) { return format_rate(rate, "B/s"); }},
}};

void add_fact(Fields& facts, std::string name, const Value& value) {
  std::string text = to_text(value);
  for (const auto& [suffix, spoken, word] : unit_suffixes) {
    if (const auto size = value_entry(value).order; size && name.ends_with(suffix)) {
      name.replace(name.size() - suffix.size(), suffix.size(), spoken);
      text = word(*size);
    }
  }
  std::ranges::replace(name, '_', ' ');
  if (!text.empty()) {
    set(facts, std::move(name), text);
  }
}

Fields facts_of(const Setup& setup) {
  const Run& run = *setup.run;
  Fields facts;
  add_fact(facts, "device", setup.device->name == setup.name ? "" : setup.device->name);
  for (const auto& [name, value] : setup.device->facts) {
    if (name != "uuid") {
      add_fact(facts, name == "memory_bytes" ? "device_" + name : name, value);
    }
  }
  for (const Fields* fields : {&run.system, &setup.annotations}) {
    for (const auto& [name, value] : *fields) {
      add_fact(facts, name, value);
    }
  }
  add_fact(facts, "label", run.label == setup.name ? "" : run.label);
  add_fact(facts, "date", day_of(run));
  add_fact(facts, "commit", run.commit.substr(0, 12));
  add_fact(facts, "peakline", run.version);
  return facts;
}

/// A row for each fact: its name, and a cell for each set-up.
std::vector<Row> facts_side_by_side(const std::vector<Setup>& setups) {
  std::vector<Row> rows;
  for (std::size_t setup = 0; setup < setups.size(); ++setup) {
    for (const auto& fact : facts_of(setups[setup])) {
      auto row =
          std::ranges::find(rows, fact.first, [](const Row& other) { return other[0].text; });
      if (row == rows.end()) {
        row = rows.emplace(row, setups.size() + 1, gap_entry());
        row->front() = words(fact.first);
      }
      (*row)[setup + 1] = words(to_text(fact.second));
    }
  }
  return rows;
}

/// Marks the cells that differ from the first that has the fact. False if all are alike.
bool mark_differences(Row& row) {
  const auto is_known = [](const Entry& cell) { return cell.mark != Mark::gap; };
  const std::string first = std::find_if(row.begin() + 1, row.end(), is_known)->text;
  bool any = false;
  for (auto cell = row.begin() + 1; cell != row.end(); ++cell) {
    any = any || cell->text != first;
    cell->mark = is_known(*cell) && cell->text != first ? Mark::differs : cell->mark;
  }
  return any;
}

}  // namespace

Chapter machines_chapter(const Survey& survey) {
  Grid differing{.headings = {words("What differs")}, .rows = {}, .totals = {}};
  for (const Setup& setup : survey.setups) {
    differing.headings.push_back(words(setup.name, setup.qualifier));
  }
  Parameters shared;
  for (Row& row : facts_side_by_side(survey.setups)) {
    if (mark_differences(row)) {
      differing.rows.push_back(std::move(row));
    } else {
      shared.entries.push_back(words(row[1].text, row[0].text));
    }
  }

  const bool is_one = survey.setups.size() == 1;
  Chapter chapter{.head = {is_one ? "Machine" : "Machines", "machines", {}, {}}, .sections = {}};
  std::vector<Block>& blocks = chapter.head.blocks;
  if (!differing.rows.empty()) {
    blocks.emplace_back(Paragraph{"≠ marks what differs from the first in its row."});
    blocks.emplace_back(std::move(differing));
  }
  if (!shared.entries.empty()) {
    blocks.emplace_back(Paragraph{is_one ? "The device is " + survey.setups[0].label() + "."
                                         : "What they have in common:"});
    blocks.emplace_back(std::move(shared));
  }
  if (blocks.empty() && !survey.setups.empty()) {
    blocks.emplace_back(
        Paragraph{"The results give each device's name, and nothing more about it."});
  }
  return chapter;
}

}  // namespace peakline::detail::report
