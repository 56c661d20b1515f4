#include <algorithm>
#include <span>

#include "report/charts/charts.hpp"
#include "report/cluster/chapters.hpp"
#include "report/survey/groups.hpp"
#include "report/survey/wording.hpp"
#include "results/cluster/soak.hpp"
#include "results/cluster/spread.hpp"

namespace peakline::detail::report {
namespace {

constexpr std::size_t most_lap_points = 60;

bool has_laps(const Result& result) {
  return result.mode == soak_mode && result.seconds && result.seconds->samples.size() > 1 &&
         std::ranges::min(result.seconds->samples) > 0;
}

/// A point is the slowest of the laps that it stands for, so that no dip is lost.
Series lap_line(const Result& result, const std::vector<double>& laps, std::size_t hue) {
  Series line{.name = result.device, .points = {}, .hue = hue};
  const std::size_t stride = (laps.size() + most_lap_points - 1) / most_lap_points;
  for (std::size_t first = 0; first < laps.size(); first += stride) {
    const auto some = std::span(laps).subspan(first, std::min(stride, laps.size() - first));
    const double percent = 100 * laps.front() / std::ranges::max(some);
    line.points.push_back({.x = static_cast<double>(first + 1),
                           .y = {percent, percent, percent},
                           .tip = dotted({result.device, share_text(percent / 100)})});
  }
  return line;
}

Chart lap_chart(std::vector<const Result*> results) {
  std::ranges::stable_sort(results, {}, [](const Result* result) { return soak_drift(*result); });
  const bool is_all = results.size() <= hue_count;
  results.resize(std::min(results.size(), hue_count));
  std::vector<Series> lines;
  double last_lap = 4;  // so that the ticks are whole laps
  double most = 100;
  for (const Result* result : results) {
    if (result->seconds) {
      lines.push_back(lap_line(*result, result->seconds->samples, lines.size()));
      for (const Point& point : lines.back().points) {
        last_lap = std::max(last_lap, point.x);
        most = std::max(most, point.y.value);
      }
    }
  }
  return {result_title(*results.front()), is_all ? "" : "the devices that lost the most speed",
          draw_lines(lines, ruler_from_zero("lap", last_lap),
                     ruler_from_zero("% of the first lap's speed", most))};
}

}  // namespace

Chapter soak_chapter(const std::vector<Run>& runs) {
  Chapter chapter{.head = {"Soak", "soak", {}, {}}, .sections = {}};
  const Run* newest = nullptr;
  for (const Run& run : runs) {
    if (std::ranges::any_of(run.results, has_laps) &&
        (newest == nullptr || run.started >= newest->started)) {
      newest = &run;
    }
  }
  if (newest == nullptr) {
    return chapter;
  }
  chapter.head.blocks.emplace_back(
      Paragraph{"All the devices were under load at once. Each lap's output was checked."});
  std::vector<const Result*> soaked;
  for (const Result& result : newest->results) {
    if (has_laps(result)) {
      soaked.push_back(&result);
    }
  }
  for (const auto& of_case :
       group_by(soaked, [](const Result* result) { return spread_key(*result); })) {
    chapter.head.blocks.emplace_back(lap_chart(of_case));
  }
  return chapter;
}

}  // namespace peakline::detail::report
