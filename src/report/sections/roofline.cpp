#include <algorithm>
#include <map>

#include "report/sections/line_chart.hpp"
#include "report/sections/sections.hpp"
#include "report/summary.hpp"
#include "report/survey/groups.hpp"
#include "report/survey/scores.hpp"
#include "report/survey/wording.hpp"
#include "support/text.hpp"

namespace peakline::detail::report {
namespace {

constexpr std::string_view roofline_sweep = "peak.roofline";

/// A result whose job moves bytes, in the roofline's terms.
struct Placed {
  const Topic* topic;
  const CaseReadings* readings;
  const Result* result;
  std::string type;  ///< of its flops; empty if it has none, and its items count instead
  double intensity;
  double rate;

  [[nodiscard]] std::string name() const {
    return type.empty() ? topic->benchmark : topic->benchmark + ' ' + type;
  }
};

/// 0 if the result has no such counter, or it is not a positive number.
double job_counter(const Result& result, std::string_view name) {
  const Value* value = find(result.counters, name);
  const double number = value != nullptr ? value_entry(*value).order.value_or(0) : 0;
  return is_comparable(number) ? number : 0;
}

std::optional<Placed> placed(const Topic& topic, const CaseReadings& readings,
                             const Result& result) {
  const double bytes = job_counter(result, "job_bytes");
  if (result.status != Status::ok || !result.seconds || !result.rate || bytes == 0) {
    return std::nullopt;
  }
  const double seconds = result.seconds->median;
  const double flops = job_counter(result, "job_flops");
  const double operations = flops > 0 ? flops : result.rate->value * seconds;
  if (!is_comparable(operations) || !is_comparable(seconds)) {
    return std::nullopt;
  }
  const Value* type = find(result.counters, "job_type");
  return Placed{&topic,
                &readings,
                &result,
                flops > 0 && type != nullptr ? to_text(*type) : "",
                operations / bytes,
                operations / seconds};
}

/// The results of one set-up, and the roofs over them.
class Roofline {
 public:
  Roofline(const Survey& survey, std::size_t setup) {
    for (const Topic& topic : survey.topics) {
      for (const CaseReadings& readings : topic.cases) {
        const auto lead = lead_on(readings, setup);
        if (const auto one = lead ? placed(topic, readings, *lead->result) : std::nullopt) {
          add(*one);
        }
      }
    }
    std::ranges::sort(sweep_, {},
                      [](const Placed& one) { return std::tie(one.type, one.intensity); });
    std::ranges::sort(kernels_, std::greater(), &Placed::rate);
    for (const char* peak : {"peak.read", "peak.copy"}) {
      bandwidth_ = std::max(bandwidth_, measured_peak(survey, setup, peak, "").value_or(0));
    }
    for (auto& [type, flops] : roofs_) {
      flops = std::max(flops, measured_peak(survey, setup, "peak.fma", type).value_or(0));
    }
  }

  [[nodiscard]] bool is_measured() const { return !sweep_.empty(); }

  [[nodiscard]] Drawing drawing() const {
    std::vector<Series> lines;
    std::vector<double> intensities;
    std::map<std::string, std::size_t> hues;
    for (const auto& of_type : group_by(sweep_, [](const Placed& one) { return one.type; })) {
      const std::size_t hue = hues[of_type[0].type] = lines.size() % 2 * 2;
      lines.push_back({"measured " + of_type[0].type, points_of(of_type, false), hue});
    }
    if (!kernels_.empty()) {
      lines.push_back(
          {.name = "kernels", .points = points_of(kernels_, true), .hue = 1, .is_scatter = true});
    }
    for (const Series& line : lines) {
      for (const Point& point : line.points) {
        intensities.push_back(point.x);
      }
    }
    const auto [least, most] = std::ranges::minmax(intensities);
    const Ruler x = logarithmic_ruler("operations a byte", least, most);
    for (const auto& [name, flops] : roofs_) {
      if (flops > 0) {
        lines.push_back(roof_line(name, flops, x, hues.contains(name) ? hues[name] : grey));
      }
    }
    lines.push_back({"peaks", {}, grey, true});
    return draw_figures(lines, x, operations(), PlotHeight::tall);
  }

  [[nodiscard]] Grid table() const {
    Grid grid;
    grid.headings = {words("Kernel"), words("Operations a byte"), words("Rate"), words("Of limit")};
    for (const Placed& one : kernels_) {
      Entry name = words(one.topic->benchmark, case_label(one.readings->axes));
      name.link = one.topic->anchor;
      grid.rows.push_back({name, number(number_text(one.intensity), one.intensity),
                           number(figure_text(one.rate, operations()), one.rate),
                           limit_entry(*one.result)});
    }
    return grid;
  }

 private:
  static Measure operations() { return {false, "OP/s", Better::higher}; }

  /// A benchmark's fastest case in each type stands for it.
  void add(const Placed& one) {
    if (one.topic->benchmark == roofline_sweep) {
      sweep_.push_back(one);
      bandwidth_ = std::max(bandwidth_, one.rate / one.intensity);
      roofs_[one.type] = std::max(roofs_[one.type], one.rate);
      return;
    }
    if (one.topic->benchmark.starts_with("peak.")) {
      return;
    }
    if (const auto kept = std::ranges::find(kernels_, one.name(), &Placed::name);
        kept == kernels_.end()) {
      kernels_.push_back(one);
    } else if (one.rate > kept->rate) {
      *kept = one;
    }
    if (!one.type.empty()) {
      roofs_.try_emplace(one.type);
    }
    // A peak that was measured on the side is known only from the limits.
    const Limit limit = one.result->limit.value_or(Limit());
    if (limit.peak.unit == "FLOP/s" && is_comparable(limit.peak.value)) {
      double& roof = roofs_[limit.of == "peak.gemm" ? one.type + " matrix" : one.type];
      roof = std::max(roof, limit.peak.value);
    }
  }

  static std::vector<Point> points_of(const std::vector<Placed>& all, bool with_labels) {
    std::vector<Point> points;
    points.reserve(all.size());
    for (const Placed& one : all) {
      points.push_back({.x = one.intensity,
                        .y = {one.rate, one.rate, one.rate},
                        .tip = dotted({one.topic->benchmark, case_label(one.readings->axes),
                                       figure_text(one.rate, operations())}),
                        .label = with_labels ? one.name() : ""});
    }
    return points;
  }

  [[nodiscard]] Series roof_line(const std::string& name, double flops, const Ruler& x,
                                 std::size_t hue) const {
    Series line{"", {}, hue, true};
    for (const double intensity : {x.low, std::clamp(flops / bandwidth_, x.low, x.high), x.high}) {
      const double rate = std::min(flops, bandwidth_ * intensity);
      line.points.push_back({intensity, {rate, rate, rate}, ""});
    }
    line.points.back().label = name + ' ' + figure_text(flops, {false, "FLOP/s", Better::higher});
    return line;
  }

  std::vector<Placed> sweep_;
  std::vector<Placed> kernels_;
  double bandwidth_ = 0;
  std::map<std::string, double> roofs_;  ///< by type; 0 where the peak is unknown
};

}  // namespace

Chapter roofline_chapter(const Survey& survey) {
  Chapter chapter{.head = {"Roofline", "roofline", {}, {}}, .sections = {}};
  for (std::size_t setup = 0; setup < survey.setups.size(); ++setup) {
    const Roofline roofline(survey, setup);
    if (!roofline.is_measured()) {
      continue;
    }
    chapter.head.blocks.emplace_back(
        Chart{place_of(survey, setup), "roofline, log-log · higher is better", roofline.drawing()});
    if (Grid table = roofline.table(); !table.rows.empty()) {
      chapter.head.folds.push_back(
          {dotted({"Table of " + counted(table.rows.size(), "kernel"), place_of(survey, setup)}),
           {std::move(table)}});
    }
  }
  if (!chapter.head.blocks.empty()) {
    chapter.head.blocks.emplace_back(Paragraph{
        "The curves are peak.roofline, and the dashes the peaks of memory and arithmetic. Each "
        "kernel stands at its fastest case, by the bytes and flops that its job requires. Where a "
        "job has no flops, an item counts as one operation. One that counts no bytes has no "
        "place."});
  }
  return chapter;
}

}  // namespace peakline::detail::report
