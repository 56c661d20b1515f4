#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <set>
#include <utility>

#include "report/tracking/tracking.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

/// A short run lacks most of a reference run's cases.
constexpr std::size_t most_uncompared_in_text = 12;

using RowChoice = bool (*)(const CaseComparison&);

bool is_change(const CaseComparison& row) {
  return row.verdict == Verdict::slower || row.verdict == Verdict::faster ||
         row.verdict == Verdict::broken;
}

bool is_no_change(const CaseComparison& row) { return row.gates && row.ratio && !is_change(row); }

std::string ratio_digits(double ratio) {
  return ratio < 0.1 ? fmt::format("{:.2g}", ratio)
                     : fmt::format("{:.{}f}", ratio, ratio < 10 ? 3 : 1);
}

std::string interval_text(const SpeedRatio& ratio) {
  constexpr double open_ended = 1000;
  return fmt::format("{} to {}",
                     ratio.low < ratio.value / open_ended ? "0" : ratio_digits(ratio.low),
                     ratio.high > ratio.value * open_ended ? "∞" : ratio_digits(ratio.high));
}

Cell verdict_cell(const CaseComparison& row) {
  Cell cell{.text = std::string(name_of(row.verdict))};
  if (!row.gates) {
    cell.text += " (peer)";
  } else if (is_change(row)) {
    cell.tone = row.verdict == Verdict::faster ? Tone::good : Tone::bad;
  }
  return cell;
}

Table case_table(const Comparison& comparison, RowChoice is_shown) {
  Table table{.columns = {{"device"},
                          {"benchmark"},
                          {"case"},
                          {"by"},
                          {"baseline", Align::right},
                          {"now", Align::right},
                          {"speed-up", Align::right},
                          {"95% interval"},
                          {"verdict"},
                          {""}},
              .rows = {}};
  for (const CaseComparison& row : comparison.cases) {
    if (is_shown(row)) {
      const bool has_interval = row.ratio && row.doubt != Doubt::few_samples;
      table.rows.push_back(
          {{row.device_id},
           {row.key.benchmark},
           {case_with_mode(row.key)},
           {other_implementation(row.key)},
           {row.ratio ? value_on_scale(row.baseline, row.scale) : ""},
           {row.ratio ? value_on_scale(row.candidate, row.scale) : ""},
           {row.ratio ? ratio_digits(row.ratio->value) + "×" : ""},
           {has_interval ? interval_text(*row.ratio) : ""},
           verdict_cell(row),
           {row.doubt == Doubt::wide_interval ? ""
                                              : row.reason + std::string(name_of(row.doubt))}});
    }
  }
  return table;
}

void add_uncompared(const Comparison& comparison, std::size_t most_rows,
                    std::vector<Passage>& passages) {
  Table table = case_table(comparison, [](const CaseComparison& row) {
    return row.gates && !row.ratio && row.verdict != Verdict::broken;
  });
  const std::size_t count = table.rows.size();
  std::vector<std::string> notes;
  if (count > most_rows) {
    table.rows.resize(most_rows);
    notes.push_back(fmt::format("And {} more, which --md and --json list.", count - most_rows));
  }
  if (count != 0) {
    passages.push_back(
        {"Not compared: " + counted(count, "case"), std::move(table), std::move(notes), true});
  }
}

void add_machines(const Comparison& comparison, std::vector<Passage>& passages) {
  Table table{.columns = {{"fact"}, {"baseline"}, {"now"}}, .rows = {}};
  for (const MachineDifference& difference : comparison.differences) {
    table.rows.push_back({{difference.fact}, {difference.baseline}, {difference.candidate}});
  }
  if (!table.rows.empty()) {
    passages.push_back({"What differs between the machines", std::move(table), {}, false});
  }
}

std::string drift_note(const Comparison& comparison) {
  constexpr std::array<std::string_view, 4> wordings{
      "assumed, since there are no repeats, no history and too few like cases",
      "judged from the spread across cases", "judged from --repeat",
      "judged from the store's history"};
  std::set<std::string_view> used;
  for (const CaseComparison& row : comparison.cases) {
    if (row.gates && row.ratio && row.ratio->low != row.ratio->high) {
      used.insert(wordings.at(static_cast<std::size_t>(row.drift_source)));
    }
  }
  return used.empty() ? "" : fmt::format("Drift between runs: {}.", fmt::join(used, "; or "));
}

Passage conclusion(const Comparison& comparison, const ComparedRuns& compared) {
  std::vector<std::string> counts;
  for (const Verdict verdict : {Verdict::slower, Verdict::broken, Verdict::faster, Verdict::same,
                                Verdict::undecided, Verdict::missing, Verdict::added}) {
    if (const std::size_t count = comparison.count(verdict); count != 0) {
      counts.push_back(fmt::format("{} {}", count, name_of(verdict)));
    }
  }
  const char* passing = comparison.fails(compared.is_strict) ? "Fails --strict" : "Passes";
  Passage passage;
  passage.heading = fmt::format("{}: {}", comparison.fails(false) ? "Regression" : passing,
                                fmt::join(counts, ", "));
  if (const auto mean = comparison.geometric_mean()) {
    passage.notes.push_back(
        fmt::format("Geometric mean speed-up {}× over {}; threshold {:g}%.", ratio_digits(*mean),
                    counted(comparison.ratio_count(), "case"), 100 * compared.threshold));
  }
  if (comparison.count(Verdict::same) != 0 && comparison.ratio_count() > 1) {
    passage.notes.emplace_back(
        "The intervals hold for all cases at once. 'same' rests on a case's own, which is "
        "narrower.");
  }
  if (std::string note = drift_note(comparison); !note.empty()) {
    passage.notes.push_back(std::move(note));
  }
  for (const auto& [doubt, remedy] : std::initializer_list<std::pair<Doubt, const char*>>{
           {Doubt::few_samples, "too few samples for a verdict. Take 6 or more in both runs."},
           {Doubt::contended, "other work took the CPUs. Run again on an idle machine."},
           {Doubt::unlike_hosts, "the host has a hand in these, and the hosts are not alike."},
           {Doubt::wide_interval,
            "the interval is too wide for the threshold. More samples, --repeat 5 on both runs or "
            "a larger --threshold can settle it."}}) {
    const auto count = std::ranges::count_if(
        comparison.cases,
        [&, wanted = doubt](const auto& row) { return row.gates && row.doubt == wanted; });
    if (count != 0) {
      passage.notes.push_back(fmt::format("{} undecided: {}", count, remedy));
    }
  }
  return passage;
}

std::string comparison_title(const ResolvedRun& baseline, const ResolvedRun& candidate) {
  const auto described = [](const ResolvedRun& side) {
    const Run& run = side.run;
    return side.name + (run.commit.empty() ? "" : " at " + abbreviated_commit(run.commit)) +
           (run.interrupted ? ", interrupted" : "");
  };
  return fmt::format("{} against the baseline {}", described(candidate), described(baseline));
}

}  // namespace

std::string comparison_text(const ComparedRuns& compared, Colour colour) {
  std::vector<Passage> passages;
  for (std::size_t i = 0; i < compared.comparisons.size(); ++i) {
    const Comparison& comparison = compared.comparisons[i];
    passages.push_back(
        {comparison_title(compared.runs[0], compared.runs[i + 1]),
         case_table(comparison,
                    [](const CaseComparison& row) { return is_change(row) || is_no_change(row); }),
         {},
         false});
    add_uncompared(comparison, most_uncompared_in_text, passages);
    add_machines(comparison, passages);
    passages.push_back(conclusion(comparison, compared));
  }
  return passages_as_text(passages, colour);
}

std::string comparison_markdown(const ComparedRuns& compared) {
  std::vector<Passage> passages;
  for (std::size_t i = 0; i < compared.comparisons.size(); ++i) {
    const Comparison& comparison = compared.comparisons[i];
    Passage& summary = passages.emplace_back(conclusion(comparison, compared));
    summary.table = case_table(comparison, is_change);
    summary.notes.insert(
        summary.notes.begin(),
        "Compares " + comparison_title(compared.runs[0], compared.runs[i + 1]) + '.');
    add_machines(comparison, passages);
    Table rest = case_table(comparison, is_no_change);
    if (const std::size_t count = rest.rows.size(); count != 0) {
      passages.push_back({"No change shown: " + counted(count, "case"), std::move(rest), {}, true});
    }
    add_uncompared(comparison, SIZE_MAX, passages);
  }
  return passages_as_markdown(passages);
}

}  // namespace peakline::detail
