#include "report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <iterator>
#include <peakline/version.hpp>

#include "report/cluster/chapters.hpp"
#include "report/sections/sections.hpp"
#include "report/survey/groups.hpp"
#include "report/survey/wording.hpp"
#include "results/formats/figures.hpp"
#include "support/text.hpp"

namespace peakline::detail::report {
namespace {

/// In the order in which a name is tried.
std::vector<Baseline> possible_baselines(const std::vector<Run>& runs) {
  using enum Baseline::Kind;
  std::vector<Baseline> all;
  for (const Run& one : runs) {
    for (const Result& result : one.results) {
      all.push_back({implementation, result.implementation, {}});
    }
  }
  for (const Run& one : runs) {
    for (const DeviceRecord& record : one.devices) {
      all.push_back({device, record.id, {}});
      all.push_back({device, record.name, {}});
    }
  }
  for (const Run& one : runs) {
    all.push_back({run, one.label, {one.id}});
  }
  std::erase_if(all, [](const Baseline& baseline) { return baseline.name.empty(); });
  return all;
}

/// Empty unless every run has it.
std::string shared_label(const Survey& survey) {
  const auto label = [](const Run* run) { return run->label; };
  return survey.runs.empty() || differ_in(survey.runs, label) ? "" : label(survey.runs[0]);
}

/// "10 benchmarks on 14 devices"
std::string scope_of(const Survey& survey) {
  const std::string what = survey.topics.size() == 1 ? survey.topics[0].benchmark
                                                     : counted(survey.topics.size(), "benchmark");
  if (const std::size_t nodes = survey.node_count(); nodes > 1) {
    return what + " on " + counted(nodes, "node");
  }
  if (survey.device_count() != 1) {
    return what + " on " + counted(survey.device_count(), "device");
  }
  const DeviceRecord& device = *survey.setups[0].device;
  const std::string& name = device.name.empty() ? device.id : device.name;
  return name == unknown_device ? what : what + " on " + name;
}

std::string origin_of(const Survey& survey) {
  std::vector<std::string> days;
  std::vector<std::string> files;
  for (const Run* run : survey.runs) {
    days.push_back(day_of(*run));
    files.push_back(std::filesystem::path(run->source.file).filename());
  }
  std::erase(days, "");
  std::erase(files, "");
  std::string period = days.empty() ? "" : days.front();
  period += days.empty() || days.back() == period ? "" : " to " + days.back();
  const std::size_t distinct = group_by(files, std::identity()).size();
  const std::string source = distinct == 1 ? files.front() : counted(distinct, "file");
  return dotted(
      {counted(survey.runs.size(), "run"), period, files.empty() ? "" : "imported from " + source});
}

}  // namespace

std::optional<Baseline> find_baseline(const std::vector<Run>& runs, std::string_view name) {
  const std::string wanted = lower_case(name);
  std::optional<Baseline> found;
  for (const Baseline& baseline : possible_baselines(runs)) {
    if (lower_case(baseline.name) != wanted) {
      continue;
    }
    if (!found) {
      found = baseline;
    } else if (found->kind == Baseline::Kind::run) {
      found->run_ids.push_back(baseline.run_ids.front());
    }
  }
  return found;
}

std::vector<std::string> baseline_names(const std::vector<Run>& runs) {
  std::vector<std::string> names;
  for (const auto& alike :
       group_by(possible_baselines(runs), [](const Baseline& baseline) { return baseline.name; })) {
    names.push_back(alike.front().name);
  }
  return names;
}

Document make_report(const std::vector<Run>& runs, const Request& request) {
  std::vector<Run> brief;
  if (std::ranges::any_of(runs, [](const Run& run) { return !run.nodes.empty(); })) {
    std::ranges::transform(runs, std::back_inserter(brief), condensed);
  }
  const Survey survey =
      survey_of(brief.empty() ? runs : brief, request.baseline.value_or(Baseline()).run_ids);
  const Ranking ranking = rank_setups(survey);
  std::vector<Entry> findings;
  std::vector<Chapter> chapters(1);
  chapters.push_back(cluster_chapter(runs));
  chapters.push_back(soak_chapter(runs));
  if (request.baseline) {
    chapters.push_back(baseline_chapter(survey, *request.baseline, request, findings));
  }
  chapters.push_back(overview_chapter(survey, ranking));
  chapters.push_back(energy_chapter(survey));
  chapters.push_back(roofline_chapter(survey));
  chapters.push_back(machines_chapter(survey));
  chapters.push_back(benchmarks_chapter(survey));
  chapters.push_back(problems_chapter(survey));
  chapters.front() = summary_chapter(survey, ranking, std::move(findings));
  std::erase_if(chapters, [](const Chapter& chapter) { return chapter.head.blocks.empty(); });
  const std::string label = shared_label(survey);
  return {.title = label.empty() ? scope_of(survey) : label,
          .subtitle = dotted({label.empty() ? "" : scope_of(survey), origin_of(survey)}),
          .chapters = std::move(chapters),
          .footer = fmt::format(
              "Made by Peakline {}. Units are decimal: 1 GB/s is 10⁹ bytes a second.", version())};
}

}  // namespace peakline::detail::report
