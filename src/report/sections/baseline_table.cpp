#include "report/sections/baseline_table.hpp"

#include <algorithm>
#include <array>

#include "report/survey/scores.hpp"
#include "report/survey/wording.hpp"
#include "results/formats/base_unit.hpp"
#include "results/formats/figures.hpp"
#include "support/text.hpp"

namespace peakline::detail::report {
namespace {

struct Precision {
  std::string_view heading;
  std::string_view type;
  std::string_view rated;
};

constexpr std::array<Precision, 2> precisions{
    {{"Peak FP32", "f32", "rated_f32_flops"}, {"Peak FP64", "f64", "rated_f64_flops"}}};
constexpr std::size_t speed_up_column = 4;
constexpr double tera = 1e12;

Entry peak_entry(const Survey& survey, std::size_t setup, const Precision& precision) {
  const auto measured = measured_peak(survey, setup, "peak.fma", precision.type);
  const Value* rated = find(survey.setups[setup].device->facts, precision.rated);
  const auto flops = measured || rated == nullptr ? measured : value_entry(*rated).order;
  return flops ? number(number_text(*flops / tera), *flops / tera, measured ? "measured" : "rated")
               : gap_entry();
}

/// It names the device even where the set-up goes by its run's label.
Entry hardware_entry(const Setup& setup) {
  const std::string& device = setup.device->name;
  return device.empty() || device == setup.name || device == unknown_device
             ? words(setup.name, setup.qualifier)
             : words(device, setup.label());
}

/// The column for an annotation, which is made if need be. One such as "peak FP32 TFLOPS" goes in
/// that peak's column, and `cell` gets its unit if it is another.
std::size_t column_for(const std::string& name, Entry& cell, Grid& grid) {
  std::string spaced = name;
  std::ranges::replace_if(
      spaced, [](char mark) { return mark == '_' || mark == '(' || mark == ')'; }, ' ');
  for (std::size_t i = 0; i < precisions.size(); ++i) {
    const std::string_view heading = precisions.at(i).heading;
    if (!lower_case(spaced).starts_with(lower_case(heading))) {
      continue;
    }
    const std::string_view unit = trim(std::string_view(spaced).substr(heading.size()));
    if (const BaseUnit base = base_unit(unit); unit.empty() || base.name == "FLOP/s") {
      if (cell.order && !unit.empty() && base.scale(1) != tera) {
        const double teraflops = base.scale(*cell.order) / tera;
        cell = number(number_text(teraflops), teraflops);
      }
      return speed_up_column + 1 + i;
    }
  }
  const auto first = grid.headings.begin() + speed_up_column + 1 + precisions.size();
  auto heading = std::ranges::find(first, grid.headings.end(), name, &Entry::text);
  if (heading == grid.headings.end()) {
    heading = grid.headings.insert(heading, words(name));
  }
  return static_cast<std::size_t>(heading - grid.headings.begin());
}

void annotate(const Fields& annotations, Row& row, Grid& grid) {
  for (const auto& [name, value] : annotations) {
    Entry cell = value_entry(value);
    const std::size_t column = column_for(name, cell, grid);
    row.resize(grid.headings.size(), gap_entry());
    row[column] = std::move(cell);
  }
}

/// Marks the best speed-up, and shades the others by their share of it.
void mark_speed_ups(std::vector<Row>& rows) {
  double best = 0;
  for (const Row& row : rows) {
    best = std::max(best, row[speed_up_column].order.value_or(0));
  }
  for (Row& row : rows) {
    if (Entry& cell = row[speed_up_column]; cell.order && rows.size() > 1) {
      cell.shade = *cell.order / best;
      cell.mark = *cell.order == best ? Mark::best : Mark::plain;
    }
  }
}

}  // namespace

BaselineTables::BaselineTables(const Survey& survey) : survey_(&survey) {
  for (std::size_t setup = 0; setup < survey.setups.size(); ++setup) {
    peaks_.push_back(
        {peak_entry(survey, setup, precisions[0]), peak_entry(survey, setup, precisions[1])});
  }
}

Row BaselineTables::row_of(const SpeedUp& speed_up, bool names_reference) const {
  const Setup& setup = survey_->setups[speed_up.setup];
  Row row{words(speed_up.implementation),
          hardware_entry(setup),
          {},
          {},
          words("not measured", "", Mark::gap)};
  row.insert(row.end(), peaks_[speed_up.setup].begin(), peaks_[speed_up.setup].end());
  if (!speed_up.reading) {
    return row;
  }
  const Result& result = *speed_up.reading->result;
  row[2] = time_entry(result);
  row[3] = rate_entry(result);
  Entry& ratio = row[speed_up_column];
  if (result.status != Status::ok) {
    ratio = check_entry(result);
  } else if (!speed_up.ratio || !speed_up.reference) {
    ratio = words("no baseline", "", Mark::gap);
  } else {
    const Reading& reference = *speed_up.reference;
    const bool is_other = reference.result->implementation != speed_up.implementation;
    const std::string over = "over " + dotted({is_other ? reference.result->implementation : "",
                                               survey_->setups[reference.setup].label()});
    ratio = number(ratio_text(*speed_up.ratio), *speed_up.ratio, names_reference ? over : "");
    ratio.note = dotted({speed_up.is_reference() ? "baseline" : ratio.note, flags_text(result)});
  }
  return row;
}

Grid BaselineTables::table_of(const CaseSpeedUps& speed_ups) const {
  const Measure& measure = speed_ups.readings->measure;
  Grid grid;
  grid.headings = {words("Implementation"), words("Hardware"), words("Time"),
                   measure.is_time || measure.better == Better::higher
                       ? words("Throughput")
                       : words("Result", direction_text(measure)),
                   number("Speed-up", 0)};
  for (const Precision& precision : precisions) {
    grid.headings.push_back(number(std::string(precision.heading), 0, "TFLOP/s"));
  }
  const bool names_reference = std::ranges::count_if(speed_ups.rows, &SpeedUp::is_reference) > 1;
  const bool any_verified = std::ranges::any_of(speed_ups.rows, [](const SpeedUp& speed_up) {
    return speed_up.reading && speed_up.reading->result->verified;
  });
  for (const SpeedUp& speed_up : speed_ups.rows) {
    Row row = row_of(speed_up, names_reference);
    annotate(survey_->setups[speed_up.setup].annotations, row, grid);
    if (speed_up.reading) {
      const Result& result = *speed_up.reading->result;
      annotate(result.annotations, row, grid);
      row[1].note = dotted(
          {row[1].note,
           any_verified && result.status == Status::ok && !result.verified ? "unverified" : ""});
    }
    grid.rows.push_back(std::move(row));
  }
  for (Row& row : grid.rows) {
    row.resize(grid.headings.size(), gap_entry());
  }
  mark_speed_ups(grid.rows);
  return grid;
}

}  // namespace peakline::detail::report
