#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "report/sections/line_chart.hpp"
#include "report/sections/sections.hpp"
#include "report/summary.hpp"
#include "report/survey/groups.hpp"
#include "report/survey/scores.hpp"
#include "report/survey/wording.hpp"

namespace peakline::detail::report {
namespace {

constexpr std::size_t fewest_sizes = 3;
constexpr double narrowest_sweep = 8;
constexpr std::size_t sizes_for_any_span = 8;

/// 0 if the case has no such axis, or it is not a positive number.
double size_on(const Fields& axes, std::string_view name) {
  const Value* value = find(axes, name);
  const bool is_number = value != nullptr && !std::holds_alternative<std::string>(*value);
  const double size = is_number ? value_entry(*value).order.value_or(0) : 0;
  return is_comparable(size) ? size : 0;
}

/// The numeric axis that spans the most, if one spans enough.
std::string size_axis(const Topic& topic) {
  std::map<std::string, std::set<double>> sizes;
  for (const CaseReadings& readings : topic.cases) {
    for (const auto& [name, value] : readings.varying) {
      if (const double size = size_on(readings.varying, name); size > 0) {
        sizes[name].insert(size);
      }
    }
  }
  std::string chosen;
  double widest = 1;
  for (const auto& [name, values] : sizes) {
    if (const double span = *values.rbegin() / *values.begin();
        span > widest &&
        values.size() >= (span < narrowest_sweep ? sizes_for_any_span : fewest_sizes)) {
      chosen = name;
      widest = span;
    }
  }
  return chosen;
}

Fields without(Fields axes, std::string_view name) {
  std::erase_if(axes, [&](const auto& axis) { return axis.first == name; });
  return axes;
}

struct Sized {
  Reading reading;
  const Tick* size;
};

struct Curve {
  Series figures;
  Series limit;
  std::size_t setup;
};

bool shows_levels(const Reading& reading) {
  return reading.result->benchmark == "peak.cache" || reading.result->benchmark == "peak.latency";
}

/// Gives each level of the memory its figure. A level is a stretch of nearly equal figures, or any
/// point of a curve that is too coarse to have stretches.
void label_levels(std::vector<Point>& points, const Measure& measure) {
  constexpr double nearly_equal = 1.2;
  constexpr std::size_t coarse = 5;
  for (auto first = points.begin(); first != points.end();) {
    const auto last = std::find_if(first, points.end(), [&](const Point& point) {
      const auto [low, high] = std::minmax(point.y.value, first->y.value);
      return high > nearly_equal * low;
    });
    if (last - first > 1 || last == points.end() || points.size() <= coarse) {
      Point& middle = *(first + (last - first - 1) / 2);
      middle.label = figure_text(middle.y.value, measure);
    }
    first = last;
  }
}

Curve curve_of(const std::vector<Sized>& readings, const Measure& measure, std::string name) {
  Curve curve{{std::move(name), {}}, {}, readings[0].reading.setup};
  curve.limit.is_limit = true;
  for (const auto& [reading, size] : readings) {
    if (const auto point =
            point_of(reading, measure, size->value, dotted({curve.figures.name, size->text}))) {
      curve.figures.points.push_back(*point);
      const double share = reading.result->limit.value_or(Limit()).fraction;
      if (is_comparable(share)) {
        const double limit = measure.is_time ? point->y.value * share : point->y.value / share;
        curve.limit.points.push_back({point->x, {limit, limit, limit}, ""});
        curve.limit.name = "limit: " + reading.result->limit.value_or(Limit()).of;
      }
    }
  }
  if (shows_levels(readings[0].reading)) {
    label_levels(curve.figures.points, measure);
  }
  return curve;
}

/// Each set-up's limit is drawn once. Where there are several, each has its curve's colour.
std::vector<Series> lines_of(const std::vector<Curve>& curves) {
  const bool by_setup = differ_in(curves, [](const Curve& curve) { return curve.setup; });
  std::vector<Series> lines;
  std::map<std::size_t, Series> limits;
  for (const Curve& curve : curves) {
    const std::size_t hue = lines.size();
    lines.emplace_back(curve.figures).hue = hue;
    if (curve.limit.points.size() > limits[curve.setup].points.size()) {
      (limits[curve.setup] = curve.limit).hue = by_setup ? hue : grey;
    }
  }
  for (auto& [setup, limit] : limits) {
    if (!limit.points.empty()) {
      limit.name = by_setup ? "" : limit.name;
      lines.push_back(std::move(limit));
    }
  }
  if (by_setup && lines.size() > curves.size()) {
    lines.push_back({"each one's limit", {}, grey, true});
  }
  return lines;
}

}  // namespace

std::vector<Sweep> sweeps_of(const Topic& topic) {
  const std::string axis = size_axis(topic);
  const auto size = [&](const CaseReadings* readings) { return size_on(readings->varying, axis); };
  std::vector<const CaseReadings*> cases;
  cases.reserve(topic.cases.size());
  for (const CaseReadings& readings : topic.cases) {
    cases.push_back(&readings);
  }
  std::vector<Sweep> sweeps;
  for (auto& family : group_by(cases, [&](const CaseReadings* readings) {
         return fmt::format("{} {} {} {}", size(readings) > 0, readings->measure.unit,
                            name_of(readings->measure.better),
                            to_text(without(readings->varying, axis)));
       })) {
    if (family.size() >= fewest_sizes && differ_in(family, size)) {
      std::ranges::sort(family, {}, size);
      sweeps.push_back({axis, std::move(family)});
      continue;
    }
    for (const CaseReadings* readings : family) {
      sweeps.push_back({"", {readings}});
    }
  }
  return sweeps;
}

std::vector<Chart> curve_charts(const Survey& survey, const Sweep& sweep) {
  if (sweep.axis.empty()) {
    return {};
  }
  std::vector<Tick> sizes;
  sizes.reserve(sweep.cases.size());  // so that pointers to them last
  std::vector<Sized> all;
  for (const CaseReadings* readings : sweep.cases) {
    sizes.push_back({size_on(readings->varying, sweep.axis),
                     axis_label(sweep.axis, *find(readings->varying, sweep.axis))});
    for (const Reading& reading : readings->standing) {
      all.push_back({reading, &sizes.back()});
    }
  }
  const Measure& measure = sweep.cases[0]->measure;
  const auto implementation = [](const Sized& one) { return one.reading.result->implementation; };
  // Implementations meet on each device's chart. Where there is only one, devices meet instead,
  // unless a shared scale would flatten their levels.
  const bool by_implementation =
      differ_in(all, implementation) || survey.setups.size() == 1 || shows_levels(all[0].reading);

  std::vector<Chart> charts;
  for (const auto& together :
       group_by(all, [&](const Sized& one) { return by_implementation ? one.reading.setup : 0; })) {
    const auto name_of_curve = [&](const Sized& one) {
      return by_implementation ? implementation(one) : place_of(survey, one.reading.setup);
    };
    std::vector<Curve> curves;
    for (const auto& readings : group_by(together, name_of_curve)) {
      curves.push_back(curve_of(readings, measure, name_of_curve(readings[0])));
    }
    std::erase_if(curves, [](const Curve& curve) { return curve.figures.points.empty(); });
    for (auto first = curves.begin(); first != curves.end();) {
      const auto last = std::ranges::next(first, hue_count, curves.end());
      charts.push_back(
          {dotted({case_label(without(sweep.cases[0]->varying, sweep.axis)),
                   by_implementation ? place_of(survey, first->setup) : ""}),
           dotted({"over " + sweep.axis + ", log-log", direction_text(measure)}),
           draw_figures(lines_of({first, last}), ruler_through(sweep.axis, sizes, true), measure)});
      first = last;
    }
  }
  return charts;
}

}  // namespace peakline::detail::report
