#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "results/compare/comparison.hpp"
#include "results/compare/drift.hpp"
#include "results/compare/pairing.hpp"
#include "results/hosts.hpp"

namespace peakline::detail {
namespace {

std::optional<CaseFigure> figure_if_any(const Result* result) {
  return result == nullptr ? std::nullopt : case_figure(*result);
}

std::string why_no_figure(const Result* result) {
  if (result == nullptr) {
    return {};
  }
  return result->status == Status::ok
             ? "its figure is not positive"
             : std::string(name_of(result->status)) + ": " + result->reason;
}

/// Gives the case its two values, or else a verdict that needs none.
void take_figures(const ResultPair& pair, CaseComparison& row) {
  const auto a = figure_if_any(pair.baseline);
  const auto b = figure_if_any(pair.candidate);
  if (!a) {
    row.verdict = b ? Verdict::added : Verdict::unmeasured;
    row.reason = why_no_figure(b || pair.candidate == nullptr ? pair.baseline : pair.candidate);
  } else if (!b) {
    const bool is_broken = pair.candidate != nullptr && pair.candidate->status >= Status::failed;
    row.verdict = is_broken ? Verdict::broken : Verdict::missing;
    row.reason = why_no_figure(pair.candidate);
  } else if (const auto scale = common_scale(std::array{*a, *b})) {
    row.scale = *scale;
    row.baseline = scale->value(*a);
    row.candidate = scale->value(*b);
    row.ratio.emplace();
  } else {
    row.verdict = Verdict::missing;
    row.reason = "its two figures are in different units";
  }
}

std::vector<CaseComparison> list_cases(const std::vector<ResultPair>& pairs,
                                       const DeviceModels& old_models,
                                       const DeviceModels& new_models) {
  std::vector<CaseComparison> rows;
  for (const ResultPair& pair : pairs) {
    const Result& result = pair.candidate != nullptr ? *pair.candidate : *pair.baseline;
    CaseComparison& row = rows.emplace_back();
    row.key = case_key(result, pair.candidate != nullptr ? new_models : old_models);
    row.device_id = result.device;
    row.gates = result.role != Role::peer;
    take_figures(pair, row);
  }
  if (std::ranges::none_of(rows, &CaseComparison::gates)) {
    std::ranges::for_each(rows, [](CaseComparison& row) { row.gates = true; });
  }
  return rows;
}

void judge(const CaseEvidence& evidence, const ChangeBounds& bounds, double threshold,
           CaseComparison& row) {
  row.ratio = {.value = std::exp(-evidence.change),
               .low = std::exp(-bounds.high),
               .high = std::exp(-bounds.low)};
  row.drift_source = bounds.source;
  const double least_change = std::log1p(threshold);
  if (evidence.sampling == Sampling::too_few ||
      (evidence.sampling == Sampling::unknown && bounds.source == DriftSource::assumed)) {
    row.doubt = Doubt::few_samples;
  } else if (bounds.low > 0 && evidence.change > least_change) {
    row.verdict = Verdict::slower;
  } else if (bounds.high < 0 && evidence.change < -least_change) {
    row.verdict = Verdict::faster;
  } else if (bounds.furthest <= least_change) {
    row.verdict = Verdict::same;
  } else {
    row.doubt = evidence.is_contended() ? Doubt::contended : Doubt::wide_interval;
  }
}

bool says_more_of_hosts(const Run& baseline, const Run& candidate, const Result& result) {
  const auto device = std::ranges::find(candidate.devices, result.device, &DeviceRecord::id);
  return have_unlike_hosts(baseline, candidate) && device != candidate.devices.end() &&
         depends_on_host(*device, result);
}

/// A run that is compared with itself, or with a copy, has no drift.
bool is_one_measurement(const std::vector<CaseComparison>& rows, const Run& a, const Run& b) {
  const auto has_samples = [](const Result& result) {
    return sample_count(result) >= fewest_samples_for_interval;
  };
  return (a.id == b.id || std::ranges::any_of(a.results, has_samples)) &&
         std::ranges::all_of(rows, [](const auto& row) { return row.baseline == row.candidate; });
}

}  // namespace

Comparison compare_runs(const Run& baseline, const Run& candidate, double threshold,
                        const HistorySource& history) {
  const DeviceModels old_models = device_models(baseline);
  const std::vector<ResultPair> pairs = pair_results(baseline, candidate);
  Comparison comparison{.cases = list_cases(pairs, old_models, device_models(candidate)),
                        .differences = machine_differences(baseline, candidate, pairs)};
  std::vector<CaseComparison>& rows = comparison.cases;
  const bool has_no_drift = is_one_measurement(rows, baseline, candidate);

  // What the hosts set is kept apart, or its spread would widen the other cases' intervals.
  std::map<std::pair<std::string, bool>, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].ratio && has_no_drift) {
      rows[i].verdict = Verdict::same;
    } else if (rows[i].ratio) {
      groups[{rows[i].device_id, says_more_of_hosts(baseline, candidate, *pairs[i].candidate)}]
          .push_back(i);
    }
  }
  const std::size_t case_count = std::max<std::size_t>(1, comparison.ratio_count());
  for (const auto& [group, places] : groups) {
    std::vector<CaseKey> keys;
    std::vector<CaseEvidence> evidence;
    for (const std::size_t i : places) {
      keys.push_back(rows[i].key);
      evidence.push_back(gather_evidence(*pairs[i].baseline, *pairs[i].candidate, rows[i].scale));
    }
    const auto past = history ? history(keys) : std::vector<std::vector<HistoryPoint>>();
    for (std::size_t k = 0; k < past.size(); ++k) {
      evidence[k].history = drift_in_history(past[k], rows[places[k]].scale);
    }
    const bool is_same_model =
        case_key(*pairs[places[0]].baseline, old_models).device == keys[0].device;
    const std::vector<ChangeBounds> bounds = bound_changes(evidence, case_count, is_same_model);
    for (std::size_t k = 0; k < places.size(); ++k) {
      judge(evidence[k], bounds[k], threshold, rows[places[k]]);
      if (group.second) {
        rows[places[k]].verdict = Verdict::undecided;
        rows[places[k]].doubt = Doubt::unlike_hosts;
      }
    }
  }
  return comparison;
}

}  // namespace peakline::detail
