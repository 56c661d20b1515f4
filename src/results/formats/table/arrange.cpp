#include "results/formats/table/arrange.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>
#include <map>

#include "results/formats/figures.hpp"
#include "results/statistics.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

using RowGroup = std::vector<Result*>;

template <class Key>
std::vector<RowGroup> split_groups(const std::vector<RowGroup>& groups, Key key) {
  std::vector<RowGroup> parts;
  for (const RowGroup& group : groups) {
    std::map<std::string, std::size_t> place_of;
    for (Result* row : group) {
      const auto [place, is_new] = place_of.try_emplace(key(*row), parts.size());
      parts.resize(parts.size() + (is_new ? 1 : 0));
      parts[place->second].push_back(row);
    }
  }
  return parts;
}

void erase_annotation(Result& row, std::string_view name) {
  std::erase_if(row.annotations, [&](const auto& field) { return field.first == name; });
}

/// Whether a column of this name is about one measurement, and so names no case or device.
bool is_about_the_row(const std::string& column) {
  const auto names = {"run",  "trial", "repeat",  "repetition", "iteration", "sample",
                      "note", "notes", "comment", "comments",   "column 1"};
  return std::ranges::count(names, lower_case(column)) != 0;
}

void merge_samples(const RowGroup& group) {
  std::vector<double> times;
  std::vector<double> values;
  std::map<std::string, std::vector<std::string>> cells;
  Result& merged = *group.front();
  for (const Result* row : group) {
    if (row->seconds) {
      times.push_back(row->seconds->median);
    }
    if (row->rate) {
      values.push_back(row->rate->value);
    }
    for (const auto& [name, value] : row->annotations) {
      cells[name].push_back(to_text(value));
    }
  }
  for (auto& [name, texts] : cells) {
    texts.erase(std::ranges::unique(texts).begin(), texts.end());
    if (texts.size() > 1 || find(merged.annotations, name) == nullptr) {
      set(merged.annotations, name, fmt::format("{}", fmt::join(texts, "; ")));
    }
  }
  if (!times.empty()) {
    merged.seconds = seconds_of_samples(std::move(times));
  }
  if (merged.rate) {
    merged.rate->value = estimate_median(values).median;
    merged.rate->samples = std::move(values);
  }
}

/// A gap and a figure stay apart, as do figures in different units.
void split_by_unit(std::vector<RowGroup>& groups) {
  std::vector<RowGroup> parts;
  for (const RowGroup& group : groups) {
    const std::vector<RowGroup> by_unit = split_groups({group}, [](const Result& row) {
      return fmt::format("{}{}{}", name_of(row.status), row.rate.has_value(), unit_of_figure(row));
    });
    const auto measured = std::ranges::count(by_unit, Status::ok,
                                             [](const RowGroup& part) { return part[0]->status; });
    for (Result* row : measured > 1 ? group : RowGroup()) {
      set(row->axes, "unit", unit_of_figure(*row));
    }
    parts.insert(parts.end(), by_unit.begin(), by_unit.end());
  }
  groups = std::move(parts);
}

}  // namespace

void arrange_cases(Run& run, const std::vector<std::string>& columns) {
  std::vector<RowGroup> groups(1);
  for (Result& row : run.results) {
    groups[0].push_back(&row);
  }
  groups = split_groups(groups, [](const Result& row) {
    return row.benchmark + '\0' + row.device + '\0' + row.implementation + '\0' + to_text(row.axes);
  });
  for (const std::string& column : columns) {
    auto parts = split_groups(
        groups, [&](const Result& row) { return field_text(row.annotations, column); });
    if (parts.size() == groups.size() || is_about_the_row(column)) {
      continue;
    }
    groups = std::move(parts);
    for (Result& row : run.results) {
      if (const Value* value = find(row.annotations, column)) {
        set(row.axes, column, *value);
        erase_annotation(row, column);
      }
    }
  }
  split_by_unit(groups);
  std::ranges::sort(groups, {}, [](const RowGroup& group) { return group.front(); });
  std::vector<Result> merged;
  for (const RowGroup& group : groups) {
    if (group.size() > 1) {
      merge_samples(group);
      add_note(run, fmt::format("{} rows of {} on {} are samples of one result", group.size(),
                                group[0]->benchmark, group[0]->device));
    }
    merged.push_back(std::move(*group.front()));
  }
  run.results = std::move(merged);
}

void move_annotations_to_devices(Run& run, const std::vector<std::string>& columns) {
  for (const std::string& column : columns) {
    std::map<std::string_view, const Result*> first_on;
    const bool is_the_same = std::ranges::all_of(run.results, [&](const Result& row) {
      const Result& first = *first_on.try_emplace(row.device, &row).first->second;
      return row.device != unknown_device &&
             field_text(first.annotations, column) == field_text(row.annotations, column);
    });
    if (!is_the_same || is_about_the_row(column)) {
      continue;
    }
    for (DeviceRecord& device : run.devices) {
      if (const Value* value = find(first_on.at(device.id)->annotations, column)) {
        device.annotations.emplace_back(column, *value);
      }
    }
    for (Result& row : run.results) {
      erase_annotation(row, column);
    }
  }
}

}  // namespace peakline::detail
