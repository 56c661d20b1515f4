#include <fmt/format.h>

#include <initializer_list>
#include <nlohmann/json.hpp>

#include "results/formats/base_unit.hpp"
#include "results/formats/figures.hpp"
#include "results/formats/json.hpp"
#include "results/formats/writers.hpp"

namespace peakline::detail {
namespace {

/// The script pairs rows by name alone: "scan/type:i32/elements:1024/peakline/cuda:0".
std::string gbench_name(const Result& result) {
  std::string name = result.benchmark;
  for (const auto& [axis, value] : result.axes) {
    name += fmt::format("/{}:{}", axis, to_text(value));
  }
  if (result.implementation == "gbench") {
    return name;
  }
  return fmt::format("{}{}{}/{}", name, result.implementation.empty() ? "" : "/",
                     result.implementation, result.device);
}

double nanoseconds(double seconds) {
  return BaseUnit{.name = "ns", .power_of_ten = 9}.scale(seconds);
}

void add_gbench_rows(const Result& result, const Seconds& seconds, std::size_t family, Json& rows) {
  std::vector<double> samples = counted_samples(result);
  if (samples.empty()) {
    samples = {seconds.median};
  }
  const std::string name = gbench_name(result);
  // The script needs a CPU time; where none was measured it is the time itself.
  const double cpu_share =
      number_of(find(result.counters, "cpu_seconds")).value_or(seconds.median) / seconds.median;
  const auto add = [&](const std::string& aggregate, double time) -> Json& {
    return rows.emplace_back(Json{{"name", aggregate.empty() ? name : name + '_' + aggregate},
                                  {"family_index", family},
                                  {"per_family_instance_index", 0},
                                  {"run_name", name},
                                  {"run_type", aggregate.empty() ? "iteration" : "aggregate"},
                                  {"repetitions", samples.size()},
                                  {"threads", 1},
                                  {"iterations", aggregate.empty() ? 1 : samples.size()},
                                  {"real_time", nanoseconds(time)},
                                  {"cpu_time", nanoseconds(time * cpu_share)},
                                  {"time_unit", "ns"}});
  };
  const std::string unit = result.rate ? result.rate->unit : "";
  for (std::size_t i = 0; i < samples.size(); ++i) {
    Json& row = add("", samples[i]);
    row["repetition_index"] = i;
    if (result.rate && (unit == "B/s" || unit == "items/s")) {
      row[unit == "B/s" ? "bytes_per_second" : "items_per_second"] =
          result.rate->value * (seconds.median / samples[i]);
    }
  }
  if (samples.size() > 1) {
    for (const auto& [aggregate, time] :
         {std::pair("mean", seconds.mean), std::pair("median", seconds.median),
          std::pair("stddev", time_deviation(result))}) {
      add(aggregate, time).update({{"aggregate_name", aggregate}, {"aggregate_unit", "time"}});
    }
  }
}

}  // namespace

std::string write_gbench(const Run& run) {
  Json context = {{"date", run.started}, {"executable", "peakline"}, {"json_schema_version", 1}};
  if (const Value* host = find(run.system, "host")) {
    context["host_name"] = to_text(*host);
  }
  Json rows = Json::array();
  std::size_t family = 0;
  for (const Result& result : run.results) {
    if (result.seconds && has_time(result)) {
      add_gbench_rows(result, *result.seconds, family++, rows);
    }
  }
  return to_document({{"context", std::move(context)}, {"benchmarks", std::move(rows)}});
}

}  // namespace peakline::detail
