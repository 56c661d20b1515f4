#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <iterator>

#include "report/charts/charts.hpp"
#include "report/findings_text.hpp"
#include "report/sections/sections.hpp"
#include "report/survey/groups.hpp"
#include "report/survey/scores.hpp"
#include "report/survey/wording.hpp"
#include "results/changes.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace peakline::detail::report {
namespace {

constexpr std::size_t most_summary_bars = 6;

struct Tally {
  std::array<std::size_t, 4> by_status{};
  std::size_t standing = 0;
  std::size_t replaced = 0;
  std::size_t verified = 0;
  std::size_t flagged = 0;

  [[nodiscard]] std::size_t of(Status status) const {
    return by_status.at(static_cast<std::size_t>(status));
  }
};

Tally tally_of(const Survey& survey) {
  Tally tally;
  for (const Topic& topic : survey.topics) {
    for (const CaseReadings& readings : topic.cases) {
      tally.standing += readings.standing.size();
      tally.replaced += readings.all.size() - readings.standing.size();
      for (const Reading& reading : readings.standing) {
        const Result& result = *reading.result;
        ++tally.by_status.at(static_cast<std::size_t>(result.status));
        tally.verified += result.status == Status::ok && result.verified ? 1 : 0;
        tally.flagged +=
            std::ssize(result.flags) > std::ranges::count(result.flags, flag::synchronises) ? 1 : 0;
      }
    }
  }
  return tally;
}

Entry linked(Entry entry, std::string anchor) {
  entry.link = std::move(anchor);
  return entry;
}

void add_check_findings(const Tally& tally, std::vector<Entry>& findings) {
  const std::size_t faults = tally.of(Status::wrong) + tally.of(Status::failed);
  const std::size_t figures = tally.of(Status::ok);
  if (figures < tally.standing) {
    std::string kinds;
    for (const Status status : {Status::wrong, Status::failed, Status::skipped}) {
      if (tally.of(status) != 0) {
        kinds +=
            fmt::format("{}{} {}", kinds.empty() ? "" : ", ", tally.of(status), name_of(status));
      }
    }
    findings.push_back(
        linked(words(fmt::format("Of {}: {}.", counted(tally.standing, "result"), kinds),
                     "They have no figure. Each is listed with its reason under Problems.",
                     faults != 0 ? Mark::bad : Mark::warning),
               anchor::problems));
  }
  if (tally.verified < figures) {
    findings.push_back(words(tally.verified == 0 ? "The figures are unverified."
                                                 : fmt::format("{} of {} figures are unverified.",
                                                               figures - tally.verified, figures),
                             "Peakline did not check the outputs behind them.", Mark::gap));
  } else if (figures != 0) {
    findings.push_back(words("Every figure is verified.",
                             "The output that was timed was checked against a reference.",
                             Mark::good));
  }
  if (tally.flagged != 0) {
    findings.push_back(words(counted(tally.flagged, "figure") + " to treat with care.",
                             "Each is marked with the cause, such as throttled or contended.",
                             Mark::warning));
  }
}

/// Of each set-up's newest run: what an older one found may have been put right.
void add_run_findings(const Survey& survey, std::vector<Entry>& findings) {
  for (const Run* run : survey.runs) {
    if (!survey.setups.empty() && std::ranges::count(survey.setups, run, &Setup::run) == 0) {
      continue;
    }
    const std::string origin =
        survey.runs.size() > 1 ? dotted({run->label, host_of(*run), day_of(*run)}) : "";
    for (const FindingGroup& group : group_findings(run->findings)) {
      const Mark concern = group.fails ? Mark::bad : Mark::warning;
      const Mark mark = group.is_good ? Mark::good : concern;
      if (!group.headline.empty()) {
        findings.push_back(words(
            group.headline + '.',
            dotted({origin, "The first is " + group.lines.front() + ". " + group.advice}), mark));
        continue;
      }
      for (const std::string& line : group.lines) {
        const bool is_last = &line == &group.lines.back();
        findings.push_back(words(line + '.', dotted({origin, is_last ? group.advice : ""}), mark));
      }
    }
  }
}

void add_rank_findings(const Survey& survey, const Ranking& ranking, std::vector<Entry>& findings) {
  const auto name = [&](const Rank& rank) { return survey.setups[rank.setup].label(); };
  const Rank& first = ranking.ranks[0];
  const Rank& second = ranking.ranks[1];
  const double lead = first.mean_share / second.mean_share;
  const std::string basis = ranking.common == 1
                                ? "In the overview's one common case"
                                : fmt::format("By geometric mean over {} cases", ranking.common);
  std::string margins =
      fmt::format("{}, the first scores {} the second ({})", basis, ratio_text(lead), name(second));
  if (const Rank& last = ranking.ranks.back(); &last != &second) {
    margins += fmt::format(", and {} the last ({})", ratio_text(first.mean_share / last.mean_share),
                           name(last));
  }
  if (ranking.ranks.size() < survey.setups.size()) {
    margins += fmt::format(". Only the {} of {} that ran the same cases are ranked",
                           ranking.ranks.size(), survey.setups.size());
  }
  findings.push_back(
      linked(words(lead < 1 + default_threshold
                       ? fmt::format("{} and {} are level at the top.", name(first), name(second))
                       : name(first) + " leads.",
                   margins + '.'),
             anchor::overview));
  if (const Rank winner = std::ranges::max(ranking.ranks, {}, &Rank::wins);
      winner.wins > first.wins) {
    findings.push_back(
        linked(words(name(winner) + " is best most often.",
                     fmt::format("It is best in {} of the {} cases, and {} in {}.", winner.wins,
                                 ranking.common, name(first), first.wins)),
               anchor::overview));
  }
}

double mean_ratio(const std::vector<Duel>& duels) {
  std::vector<double> ratios(duels.size());
  std::ranges::transform(duels, ratios.begin(), [](const Duel& duel) { return duel.ratio.value; });
  return geometric_mean(ratios);
}

Entry peer_finding(const Survey& survey, const std::vector<Duel>& duels) {
  const auto ahead =
      std::ranges::count_if(duels, [](const Duel& duel) { return duel.ratio.low > 1; });
  const auto behind =
      std::ranges::count_if(duels, [](const Duel& duel) { return duel.ratio.high < 1; });
  const Duel worst = std::ranges::min(duels, {}, [](const Duel& duel) { return duel.ratio.value; });
  return linked(
      words(fmt::format("Ahead of the best peer in {} of {}, and behind in {}.", ahead,
                        counted(duels.size(), "comparison"), behind),
            fmt::format(
                "{}The weakest is {}, at {} {}.",
                ahead + behind < std::ssize(duels) ? "In the rest the whiskers overlap. " : "",
                dotted(
                    {case_title(*worst.topic, *worst.readings), place_of(survey, worst.own.setup)}),
                ratio_text(worst.ratio.value), worst.peer.result->implementation)),
      worst.topic->anchor);
}

Chart chart_of_ranks(const Survey& survey, const Ranking& ranking) {
  std::vector<Bar> bars;
  for (const auto& [setup, share, wins] : ranking.ranks) {
    if (bars.size() < most_summary_bars) {
      bars.push_back(
          {survey.setups[setup].label(), words(share_text(share)), Estimate{share, share, share}});
    }
  }
  return {bars.size() < ranking.ranks.size()
              ? fmt::format("The top {} of {}", bars.size(), ranking.ranks.size())
              : "Overall",
          "geometric mean of each case's share of the best", draw_bars(bars, BarScale::from_zero)};
}

Chart chart_of_duels(const std::vector<Duel>& duels) {
  std::vector<Bar> bars;
  for (const auto& of_topic : group_by(duels, [](const Duel& duel) { return duel.topic; })) {
    const double ratio = mean_ratio(of_topic);
    bars.push_back({of_topic[0].topic->benchmark,
                    words(ratio_text(ratio), counted(of_topic.size(), "case")),
                    Estimate{ratio, ratio, ratio}, ratio < 1 ? 1U : 0U});
  }
  return {"Against the best peer", "geometric mean · above 1×, ours is faster",
          draw_bars(bars, BarScale::about_one)};
}

Tiles tiles_of(const Survey& survey, const Tally& tally, const std::vector<Duel>& duels) {
  Tiles tiles;
  const auto add_count = [&](std::size_t count, const std::string& noun) {
    tiles.entries.push_back(words(std::to_string(count), count == 1 ? noun : noun + 's'));
  };
  if (survey.node_count() > 1) {
    add_count(survey.node_count(), "node");
  } else if (survey.setups.size() == 1) {
    if (const auto read = measured_peak(survey, 0, "peak.read", "")) {
      tiles.entries.push_back(words(format_rate(*read, "B/s"), "read bandwidth"));
    }
    if (const auto flops = measured_peak(survey, 0, "peak.fma", "f32")) {
      tiles.entries.push_back(words(format_rate(*flops, "FLOP/s"), "peak FP32"));
    }
  } else {
    add_count(survey.device_count(), "device");
  }
  if (survey.setups.size() > survey.device_count()) {
    add_count(survey.setups.size(), "set-up");
  }
  add_count(survey.topics.size(), "benchmark");
  add_count(tally.standing, survey.node_count() == 0 ? "result" : "median result");
  if (!duels.empty()) {
    tiles.entries.push_back(
        words(ratio_text(mean_ratio(duels)), "the best peer, by geometric mean"));
  }
  return tiles;
}

}  // namespace

Chapter summary_chapter(const Survey& survey, const Ranking& ranking, std::vector<Entry> findings) {
  std::vector<Duel> duels;
  for (const Topic& topic : survey.topics) {
    std::ranges::copy(duels_of(topic), std::back_inserter(duels));
  }
  const Tally tally = tally_of(survey);
  add_run_findings(survey, findings);
  if (!ranking.ranks.empty()) {
    add_rank_findings(survey, ranking, findings);
  }
  if (!duels.empty()) {
    findings.push_back(peer_finding(survey, duels));
  }
  if (auto changes = history_finding(survey)) {
    findings.push_back(std::move(*changes));
  }
  add_check_findings(tally, findings);
  if (tally.replaced != 0) {
    findings.push_back(
        words("The newest figure stands for each case.",
              fmt::format("Later runs replace {}, whose figures stay in the history lines.",
                          counted(tally.replaced, "result")),
              Mark::gap));
  }
  if (std::ranges::any_of(survey.runs, &Run::interrupted) ||
      std::ranges::any_of(survey.setups,
                          [](const Setup& setup) { return !setup.device->error.empty(); })) {
    findings.push_back(
        linked(words("A run was cut short.", "Its later cases are missing.", Mark::warning),
               anchor::problems));
  }
  if (findings.empty()) {
    findings.push_back(words("There are no results.", "", Mark::warning));
  }

  Chapter chapter{.head = {"Summary", "summary", {}, {}}, .sections = {}};
  std::vector<Block>& blocks = chapter.head.blocks;
  blocks.emplace_back(tiles_of(survey, tally, duels));
  blocks.emplace_back(Findings{std::move(findings)});
  if (!duels.empty()) {
    blocks.emplace_back(chart_of_duels(duels));
  } else if (!ranking.ranks.empty()) {
    blocks.emplace_back(chart_of_ranks(survey, ranking));
  }
  return chapter;
}

}  // namespace peakline::detail::report
