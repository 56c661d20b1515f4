#include <fmt/format.h>

#include <algorithm>

#include "report/sections/sections.hpp"
#include "report/summary.hpp"
#include "report/survey/groups.hpp"
#include "report/survey/scores.hpp"
#include "report/survey/wording.hpp"
#include "support/text.hpp"

namespace peakline::detail::report {
namespace {

/// With more, a cell has room for its number alone.
constexpr std::size_t most_roomy_columns = 4;

/// "96% of limit · 1.20× cub"
std::string context_of(const Headline& headline, const Reading& lead) {
  const Result& result = *lead.result;
  const auto duel = duel_of(*headline.topic, *headline.readings, lead);
  return dotted(
      {result.limit ? share_text(result.limit->fraction) + " of limit" : "",
       duel ? ratio_text(duel->ratio.value) + ' ' + duel->peer.result->implementation : ""});
}

Entry heading_of(const Headline& headline, std::string_view unit) {
  const Measure& measure = headline.readings->measure;
  const bool has_figure = std::ranges::any_of(
      headline.leads, [](const auto& lead) { return lead && lead->result->status == Status::ok; });
  Entry heading =
      words(headline.topic->benchmark,
            dotted({case_label(headline.readings->axes), unit,
                    measure.better == Better::lower && has_figure ? direction_text(measure) : ""}));
  heading.link = headline.topic->anchor;
  return heading;
}

std::vector<double> lead_values(const Headline& headline) {
  std::vector<double> values;
  for (const auto& lead : headline.leads) {
    if (const auto figure = lead ? estimate_of(*lead, headline.readings->measure) : std::nullopt) {
      values.push_back(figure->value);
    }
  }
  return values;
}

/// The headline's heading, and a cell for each set-up in `order`.
Row line_of(const Headline& headline, const std::vector<std::size_t>& order) {
  const Measure& measure = headline.readings->measure;
  const std::vector<double> values = lead_values(headline);
  const Scale scale = scale_for(values, measure);
  const bool is_roomy = order.size() <= most_roomy_columns;
  const bool has_rivals = differ_in(headline.readings->standing, [](const Reading& reading) {
    return reading.result->implementation;
  });
  Row line{heading_of(headline, is_roomy ? "" : scale.unit)};
  for (const std::size_t setup : order) {
    const auto& lead = headline.leads[setup];
    const auto figure = lead ? estimate_of(*lead, measure) : std::nullopt;
    if (!lead || !figure) {
      line.push_back(lead ? check_entry(*lead->result) : gap_entry());
      continue;
    }
    const std::string& by = lead->result->implementation;
    const double share = headline.shares[setup].value_or(0);
    Entry& cell = line.emplace_back(number(
        is_roomy ? figure_text(figure->value, measure) : number_text(figure->value / scale.size),
        share,
        dotted({by != "peakline" && (has_rivals || lead->result->role != Role::own) ? by : "",
                is_roomy ? context_of(headline, *lead) : ""})));
    if (values.size() > 1) {
      cell.mark = share == 1 ? Mark::best : Mark::plain;
      cell.shade = share * share;
    }
  }
  return line;
}

Row line_of_means(const Ranking& ranking, std::size_t setups) {
  Row line{words("Geometric mean", "share of the best")};
  for (const Rank& rank : ranking.ranks) {
    Entry& cell = line.emplace_back(number(share_text(rank.mean_share), rank.mean_share));
    cell.mark = rank.mean_share == ranking.ranks.front().mean_share ? Mark::best : Mark::plain;
  }
  line.resize(setups + 1, gap_entry());
  return line;
}

/// Set-ups become rows, with the mean beside their names.
Grid turned(Grid grid) {
  if (!grid.totals.empty()) {
    grid.rows.insert(grid.rows.begin(), grid.totals);
  }
  grid.rows.insert(grid.rows.begin(), grid.headings);
  std::vector<Row> lines(grid.headings.size());
  for (const Row& row : grid.rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      lines[column].push_back(row[column]);
    }
  }
  lines[0][0] = words("Device");
  for (Entry& heading : lines[0]) {
    heading.link.clear();  // a click there sorts
  }
  return {.headings = lines[0], .rows = {lines.begin() + 1, lines.end()}, .totals = {}};
}

/// With one device there is nothing to rank, and room for the limit and the peer.
Grid single_device_table(const Ranking& ranking) {
  Grid grid;
  grid.headings = {words("Benchmark"), words("Result"), words("Share of the limit"),
                   words("Against the best peer"), words("Check")};
  for (const Headline& headline : ranking.headlines) {
    Row& row = grid.rows.emplace_back(grid.headings.size());
    row[0] = heading_of(headline, "");
    if (const auto& lead = headline.leads.front()) {
      const Measure& measure = headline.readings->measure;
      const auto figure = estimate_of(*lead, measure);
      row[1] = figure ? number(figure_text(figure->value, measure), figure->value,
                               lead->result->role == Role::own ? "" : lead->result->implementation)
                      : gap_entry();
      row[2] = limit_entry(*lead->result);
      row[3] = duel_entry(duel_of(*headline.topic, *headline.readings, *lead));
      row[4] = check_entry(*lead->result);
    }
  }
  return grid;
}

Grid table_of_devices(const Survey& survey, const Ranking& ranking) {
  std::vector<std::size_t> order;
  order.reserve(survey.setups.size());
  for (const Rank& rank : ranking.ranks) {
    order.push_back(rank.setup);
  }
  for (std::size_t setup = 0; setup < survey.setups.size(); ++setup) {
    if (std::ranges::count(order, setup) == 0) {
      order.push_back(setup);
    }
  }
  Grid grid;
  grid.headings = {words("Benchmark")};
  for (const std::size_t setup : order) {
    grid.headings.push_back(words(survey.setups[setup].name, survey.setups[setup].qualifier));
  }
  for (const Headline& headline : ranking.headlines) {
    grid.rows.push_back(line_of(headline, order));
  }
  if (!ranking.ranks.empty()) {
    grid.totals = line_of_means(ranking, order.size());
  }
  return order.size() > std::max(most_roomy_columns, grid.rows.size()) ? turned(grid) : grid;
}

}  // namespace

Chapter overview_chapter(const Survey& survey, const Ranking& ranking) {
  Chapter chapter{.head = {"Overview", anchor::overview, {}, {}}, .sections = {}};
  if (ranking.headlines.empty()) {
    return chapter;
  }
  std::string legend =
      ranking.has_every_case
          ? ""
          : "One case stands for each benchmark: the largest that most devices ran. ";
  legend += "Higher is better, except where it says otherwise.";
  if (survey.setups.size() > 1) {
    legend += ranking.ranks.empty()
                  ? " No two devices have one of these cases in common."
                  : fmt::format(
                        " ★ marks the best, and a deeper shade is nearer to it. The mean is "
                        "over the {} that every ranked device has.",
                        counted(ranking.common, "case"));
  }
  chapter.head.blocks.emplace_back(Paragraph{legend});
  chapter.head.blocks.emplace_back(survey.setups.size() > 1 ? table_of_devices(survey, ranking)
                                                            : single_device_table(ranking));
  return chapter;
}

}  // namespace peakline::detail::report
