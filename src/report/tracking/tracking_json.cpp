#include <initializer_list>
#include <nlohmann/json.hpp>

#include "report/tracking/tracking.hpp"
#include "results/formats/json.hpp"

namespace peakline::detail {
namespace {

Json case_key_json(const CaseKey& key, const FigureScale* scale) {
  Json json{{"benchmark", key.benchmark},
            {"axes", fields_to_json(key.axes)},
            {"implementation", key.implementation},
            {"mode", key.mode.empty() ? "cold" : key.mode},
            {"device_model", key.device}};
  if (scale != nullptr) {
    json["unit"] = scale->unit;
    json["better"] = name_of(scale->better);
  }
  return json;
}

Json compared_run_json(const ResolvedRun& side) {
  Json json{{"name", side.name},
            {"id", side.run.id},
            {"label", side.run.label},
            {"commit", side.run.commit}};
  if (side.number != 0) {
    json["number"] = side.number;
  }
  return json;
}

Json compared_case_json(const CaseComparison& row) {
  Json json = case_key_json(row.key, row.ratio ? &row.scale : nullptr);
  json["device"] = row.device_id;
  json["gates"] = row.gates;
  json["verdict"] = name_of(row.verdict);
  if (row.doubt != Doubt::none || !row.reason.empty()) {
    json["reason"] = row.reason + std::string(name_of(row.doubt));
  }
  if (row.ratio) {
    json["baseline"] = row.baseline;
    json["candidate"] = row.candidate;
    json["speedup"] = row.ratio->value;
    json["ci_low"] = row.ratio->low;
    json["ci_high"] = row.ratio->high;
    json["drift"] = name_of(row.drift_source);
  }
  return json;
}

Json one_comparison_json(const Comparison& comparison, const ResolvedRun& candidate,
                         bool is_strict) {
  Json json{{"candidate", compared_run_json(candidate)}, {"passed", !comparison.fails(is_strict)}};
  if (const auto mean = comparison.geometric_mean()) {
    json["geometric_mean"] = *mean;
  }
  json["differences"] = Json::array();
  for (const auto& [fact, before, after] : comparison.differences) {
    json["differences"].push_back({{"fact", fact}, {"baseline", before}, {"candidate", after}});
  }
  Json& cases = json["cases"];
  for (const CaseComparison& row : comparison.cases) {
    cases.push_back(compared_case_json(row));
  }
  return json;
}

}  // namespace

std::string run_list_json(std::span<const ListedRun> runs) {
  Json list = Json::array();
  for (const ListedRun& listed : runs) {
    Json& json = list.emplace_back(listed.run);
    json.erase("results");
    json["number"] = listed.number;
    json["finished"] = listed.is_finished;
    json["result_count"] = listed.results;
  }
  return to_document({{"runs", std::move(list)}});
}

std::string comparison_json(const ComparedRuns& compared) {
  Json list = Json::array();
  for (std::size_t i = 0; i < compared.comparisons.size(); ++i) {
    list.push_back(
        one_comparison_json(compared.comparisons[i], compared.runs[i + 1], compared.is_strict));
  }
  return to_document({{"baseline", compared_run_json(compared.runs[0])},
                      {"threshold", compared.threshold},
                      {"strict", compared.is_strict},
                      {"comparisons", std::move(list)}});
}

std::string history_json(std::span<const MarkedHistory> histories) {
  Json list = Json::array();
  for (const MarkedHistory& marked : histories) {
    const auto& [key, scale, points] = marked.history;
    Json& json = list.emplace_back(case_key_json(key, &scale));
    Json& runs = json["points"];
    for (const HistoryPoint& point : points) {
      Json& entry = runs.emplace_back(Json::object());
      entry["run"] = point.run;
      entry["date"] = point.date;
      entry["label"] = point.label;
      entry["commit"] = point.commit;
      entry["value"] = scale.value(point.figure);
      entry["error"] = point.figure.error;
    }
    Json& changes = json["changes"] = Json::array();
    for (const LevelChange& change : marked.changes) {
      changes.push_back(
          {{"run", points[change.index].run}, {"speedup", marked.speed_ratio(change)}});
    }
  }
  return to_document({{"histories", std::move(list)}});
}

}  // namespace peakline::detail
