#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "report/charts/charts.hpp"
#include "report/cluster/chapters.hpp"
#include "report/cluster/spread_table.hpp"
#include "report/findings_text.hpp"
#include "report/survey/scores.hpp"
#include "report/survey/wording.hpp"
#include "results/findings.hpp"
#include "results/history.hpp"
#include "support/text.hpp"

namespace peakline::detail::report {
namespace {

constexpr std::size_t most_slowest_bars = 8;
constexpr std::size_t most_listed_devices = 5000;

Grid spread_grid(const DeviceModel& model) {
  const Table table = spread_table(model);
  Grid grid;
  for (Column column : table.columns) {
    column.heading[0] = static_cast<char>(std::toupper(column.heading[0]));
    grid.headings.push_back(column.align == Align::right ? number(column.heading, 0)
                                                         : words(column.heading));
  }
  for (const std::vector<Cell>& cells : table.rows) {
    Row& row = grid.rows.emplace_back();
    for (const auto& [text, tone] : cells) {
      const Mark concern = tone == Tone::bad ? Mark::bad : Mark::warning;
      row.push_back(words(text, "", tone > Tone::good ? concern : Mark::plain));
    }
  }
  return grid;
}

/// How one device does against the median of its model.
struct DeviceStanding {
  std::string_view id;
  std::vector<double> shares;
  double least_share = 0;
  const Result* worst = nullptr;
  std::size_t slow = 0;
  std::size_t faults = 0;
};

/// Those with faults first, and then the slowest.
std::vector<DeviceStanding> device_standings(const DeviceModel& model) {
  std::map<std::string_view, DeviceStanding> by_id;
  for (const Spread* spread : shown_spreads(model)) {
    for (const Result* result : spread->faulty) {
      ++by_id[result->device].faults;
    }
    for (const Result* result : spread->measured) {
      DeviceStanding& standing = by_id[result->device];
      const double share = standing.shares.emplace_back(speed_against(*result, spread->median()));
      standing.slow += is_slow(*result) ? 1 : 0;
      if (standing.worst == nullptr || share < standing.least_share) {
        standing.worst = result;
        standing.least_share = share;
      }
    }
  }
  std::vector<DeviceStanding> standings;
  standings.reserve(model.devices.size());
  for (const DeviceRecord* device : model.devices) {
    standings.emplace_back(std::move(by_id[device->id])).id = device->id;
  }
  std::ranges::stable_sort(standings, {}, [](const DeviceStanding& one) {
    return std::pair(one.faults == 0, one.least_share);
  });
  return standings;
}

Chart slowest_chart(std::vector<DeviceStanding> standings) {
  std::erase_if(standings, [](const DeviceStanding& one) { return one.worst == nullptr; });
  std::ranges::stable_sort(standings, {}, &DeviceStanding::least_share);
  standings.resize(std::min(standings.size(), most_slowest_bars));
  std::vector<Bar> bars{{"the median", words("100%"), Estimate{1, 1, 1}, grey}};
  for (const DeviceStanding& one : standings) {
    const double share = one.least_share;
    bars.push_back({std::string(one.id), words(share_text(share), one.worst->benchmark),
                    Estimate{share, share, share}, one.slow != 0 ? 5U : 0U});
  }
  return {"The slowest devices", "each one's lowest share of the median",
          draw_bars(bars, BarScale::from_zero)};
}

/// The places are on a logarithmic axis, so that a few slow devices show among thousands.
Chart ranking_chart(std::vector<const Spread*> spreads, std::size_t devices) {
  std::ranges::stable_sort(spreads, {}, [](const Spread* spread) {
    return speed_against(*spread->measured.front(), spread->median());
  });
  spreads.resize(std::min(spreads.size(), hue_count - 2));
  std::vector<Series> lines;
  double most = 100;
  for (const Spread* spread : spreads) {
    Series& line = lines.emplace_back();
    line.name = result_title(*spread->first);
    line.hue = lines.size() - 1;
    const std::size_t count = spread->measured.size();
    for (std::size_t place = 1; place <= count;
         place = place == count ? count + 1 : std::min(count, place + 1 + place / 2)) {
      const Result& result = *spread->measured[place - 1];
      const double percent = 100 * speed_against(result, spread->median());
      most = std::max(most, percent);
      line.points.push_back({.x = static_cast<double>(place),
                             .y = {percent, percent, percent},
                             .tip = dotted({result.device, share_text(percent / 100)})});
    }
  }
  return {"Every device, from the slowest", "in the cases with the slowest outliers",
          draw_lines(lines, logarithmic_ruler("place", 1, static_cast<double>(devices)),
                     ruler_from_zero("% of the median", most))};
}

Fold devices_fold(const std::vector<DeviceStanding>& standings) {
  const auto counted_entry = [](std::size_t count, Mark mark) {
    Entry entry = number(count == 0 ? "" : std::to_string(count), static_cast<double>(count));
    entry.mark = count == 0 ? Mark::plain : mark;
    return entry;
  };
  Grid grid;
  grid.headings = {words("Device"),     words("Mean share of the median"),
                   words("Lowest"),     words("In"),
                   words("Slow cases"), words("Wrong or failed")};
  for (const DeviceStanding& one : standings) {
    if (grid.rows.size() == most_listed_devices) {
      break;
    }
    const bool has_figure = one.worst != nullptr && one.least_share > 0;
    const double mean = has_figure ? geometric_mean(one.shares) : 0;
    grid.rows.push_back(
        {words(std::string(one.id)), has_figure ? number(share_text(mean), mean) : gap_entry(),
         has_figure ? number(share_text(one.least_share), one.least_share) : gap_entry(),
         words(has_figure ? result_title(*one.worst) : ""), counted_entry(one.slow, Mark::warning),
         counted_entry(one.faults, Mark::bad)});
  }
  return {"Table of " + counted(grid.rows.size(), "device") + ", worst first", {std::move(grid)}};
}

Section model_section(const DeviceModel& model, std::size_t place) {
  Section section{model.name, fmt::format("model-{}", place), {}, {}};
  section.blocks.emplace_back(Paragraph{extent_of(model.devices) + '.'});
  const std::vector<DeviceStanding> standings = device_standings(model);
  std::vector<const Spread*> compared = shown_spreads(model);
  std::erase_if(compared, [](const Spread* spread) { return spread->measured.size() < 2; });
  if (!compared.empty()) {
    section.blocks.emplace_back(slowest_chart(standings));
  }
  if (!compared.empty() && model.devices.size() > most_slowest_bars) {
    section.blocks.emplace_back(ranking_chart(compared, model.devices.size()));
  }
  section.blocks.emplace_back(spread_grid(model));
  section.folds.push_back(devices_fold(standings));
  return section;
}

/// A row for each value but the commonest, of each fact in which the nodes differ.
Grid node_differences(const Run& run) {
  std::map<std::string, std::map<std::string, std::vector<std::string>>> hosts_by_value;
  for (const Fields& node : run.nodes) {
    const Value* host = find(node, "host");
    for (const auto& [fact, value] : node) {
      if (host != nullptr && fact != "host") {
        hosts_by_value[fact][to_text(value)].push_back(to_text(*host));
      }
    }
  }
  for (const DeviceRecord& device : run.devices) {
    if (const Value* driver = find(device.facts, "driver")) {
      hosts_by_value["driver of " + device_model(device)][to_text(*driver)].emplace_back(
          host_of_device(device.id));
    }
  }
  Grid grid;
  grid.headings = {words("What differs"), words("Most have"), words("Others have"), words("Nodes")};
  constexpr std::size_t most_rows_of_a_fact = 8;
  for (const auto& [fact, values] : hosts_by_value) {
    const auto usual =
        std::ranges::max_element(values, {}, [](const auto& value) { return value.second.size(); });
    std::size_t rows = 0;
    for (const auto& [value, hosts] : values) {
      if (value != usual->first && ++rows <= most_rows_of_a_fact) {
        grid.rows.push_back({words(fact), words(usual->first), words(value, "", Mark::differs),
                             words(host_list(hosts))});
      }
    }
  }
  return grid;
}

Fold findings_fold(const Run& run) {
  Grid grid;
  grid.headings = {words("Where"), words("Kind"), words("Finding")};
  for (const Finding& finding : run.findings) {
    if (finding.kind != passed_finding && grid.rows.size() < most_listed_devices) {
      grid.rows.push_back({words(finding.device),
                           words(finding.kind, "", finding.fails ? Mark::bad : Mark::plain),
                           words(finding.text)});
    }
  }
  if (grid.rows.empty()) {
    return {};
  }
  return {"Table of " + counted(grid.rows.size(), "finding"), {std::move(grid)}};
}

}  // namespace

Chapter cluster_chapter(const std::vector<Run>& runs) {
  Chapter chapter{.head = {"Cluster", "cluster", {}, {}}, .sections = {}};
  const Run* newest = nullptr;
  for (const Run& run : runs) {
    if (!run.nodes.empty() && (newest == nullptr || run.started >= newest->started)) {
      newest = &run;
    }
  }
  if (newest == nullptr) {
    return chapter;
  }
  chapter.head.blocks.emplace_back(Paragraph{fmt::format(
      "The run of {}, on {}. The other chapters show the median device of each model.",
      dotted({newest->started, newest->label}), counted(newest->nodes.size(), "node"))});
  if (Grid differences = node_differences(*newest); !differences.rows.empty()) {
    chapter.head.blocks.emplace_back(std::move(differences));
  }
  if (Fold findings = findings_fold(*newest); !findings.blocks.empty()) {
    chapter.head.folds.push_back(std::move(findings));
  }
  for (const DeviceModel& model : spreads_by_model(*newest)) {
    chapter.sections.push_back(model_section(model, chapter.sections.size() + 1));
  }
  return chapter;
}

}  // namespace peakline::detail::report
