// Our own result file. It needs only the fields that identify a result and give its figure.

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "results/formats/dates.hpp"
#include "results/formats/figures.hpp"
#include "results/formats/readers.hpp"

namespace peakline::detail {
namespace {

/// The first of `all` if it is absent.
template <class Enum>
Enum enum_from(const JsonView& json, std::initializer_list<Enum> all) {
  std::string names;
  for (const Enum candidate : all) {
    if (!json.exists() || name_of(candidate) == json.text()) {
      return candidate;
    }
    names.append(names.empty() ? "" : ", ").append(name_of(candidate));
  }
  json.refuse("is not one of " + names);
}

std::vector<std::string> texts_from(const JsonView& json) {
  std::vector<std::string> texts;
  for (const JsonView& item : json.items()) {
    texts.push_back(item.text());
  }
  return texts;
}

double time_from(const JsonView& json, double otherwise) {
  const double time = json.number().value_or(otherwise);
  if (time < 0 || time > largest_figure) {
    json.refuse("is not a possible time");
  }
  return time;
}

Seconds seconds_from(const JsonView& json) {
  std::vector<double> samples;
  for (const JsonView& sample : json["samples"].items()) {
    samples.push_back(time_from(sample.required(), 0));
  }
  Seconds seconds;
  if (samples.empty()) {
    const JsonView given = json["median"].exists() || !json["mean"].exists()
                               ? json["median"].required()
                               : json["mean"];
    seconds = seconds_of_summary(time_from(given, 0));
  } else {
    seconds = seconds_of_samples(std::move(samples));
  }
  seconds.median = time_from(json["median"], seconds.median);
  seconds.mean = time_from(json["mean"], seconds.mean);
  seconds.ci_low = time_from(json["ci_low"], std::min(seconds.ci_low, seconds.median));
  seconds.ci_high = time_from(json["ci_high"], std::max(seconds.ci_high, seconds.median));
  seconds.wall_median = time_from(json["wall_median"], 0);
  seconds.count = json["count"].count();
  seconds.deviation = time_from(json["deviation"], 0);
  for (const JsonView& index : json["throttled"].items()) {
    if (seconds.throttled.emplace_back(index.count()) >= seconds.samples.size()) {
      index.refuse("is not the index of a sample");
    }
  }
  return seconds;
}

Rate rate_from(const JsonView& json) {
  Rate rate{.value = json["value"].number().value_or(0),
            .unit = json["unit"].text(),
            .better = enum_from(json["better"], {Better::higher, Better::lower})};
  for (const JsonView& sample : json["samples"].items()) {
    rate.samples.push_back(sample.required().number().value_or(0));
  }
  return rate;
}

Result result_from(const JsonView& json) {
  Result result;
  result.benchmark = json["benchmark"].required().text();
  result.device = json["device"].exists() ? json["device"].text() : std::string(unknown_device);
  result.axes = json["axes"].fields();
  result.implementation =
      json["implementation"].exists() ? json["implementation"].text() : "peakline";
  result.implementation_version = json["implementation_version"].text();
  result.mode = json["mode"].text();
  result.role = enum_from(json["role"], {Role::own, Role::peer, Role::step});
  result.status =
      enum_from(json["status"], {Status::ok, Status::skipped, Status::failed, Status::wrong});
  result.verified = json["verified"].flag();
  result.reason = json["reason"].text();
  result.stopped = json["stopped"].text();
  const bool has_figures = result.status == Status::ok;
  if (has_figures && json["seconds"].exists()) {
    result.seconds = seconds_from(json["seconds"]);
  }
  if (has_figures && json["rate"]["value"].exists()) {
    result.rate = rate_from(json["rate"]);
    if (json["better"].exists()) {
      result.rate->better = enum_from(json["better"], {Better::higher, Better::lower});
    }
  }
  if (const JsonView limit = json["limit"]; has_figures && limit["fraction"].exists()) {
    result.limit = {.fraction = limit["fraction"].number().value_or(0),
                    .of = limit["of"].text(),
                    .peak = rate_from(limit["peak"])};
  }
  result.counters = json["counters"].fields();
  result.annotations = json["annotations"].fields();
  result.flags = texts_from(json["flags"]);
  result.remark = json["remark"].text();
  for (const JsonView& repeat : json["repeats"].items()) {
    result.repeats.push_back(
        {.seconds = seconds_from(repeat["seconds"]), .rate = repeat["rate"].number().value_or(0)});
  }
  result.unknown = unknown_fields(result, json.json());
  return result;
}

DeviceRecord device_from(const JsonView& json) {
  DeviceRecord device = imported_device(json["id"].required().text(), json["name"].text());
  device.kind = json["kind"].text();
  device.annotations = json["annotations"].fields();
  device.error = json["error"].text();
  device.facts = json.fields();
  for (const char* key : {"id", "name", "kind", "annotations", "error"}) {
    std::erase_if(device.facts, [&](const auto& fact) { return fact.first == key; });
  }
  device.unknown = unknown_fields(device, json.json());
  return device;
}

/// Anything else is a script's own field of that name.
std::vector<JsonView> objects_in(const JsonView& json) {
  std::vector<JsonView> items = json.is_list() ? json.items() : std::vector<JsonView>();
  return std::ranges::all_of(items, &JsonView::is_object) ? items : std::vector<JsonView>();
}

Run run_from(const JsonView& json) {
  Run run;
  run.id = json["id"].text();
  run.label = json["label"].text();
  run.started = json["started"].text();
  run.version = json["peakline"].text();
  run.commit = json["commit"].text();
  run.interrupted = json["interrupted"].flag();
  run.annotations = json["annotations"].fields();
  run.system = json["system"].fields();
  if (const JsonView source = json["source"]; source.is_object()) {
    run.source = {.format = source["format"].text(),
                  .file = source["file"].text(),
                  .notes = texts_from(source["notes"])};
  }
  for (const JsonView& node : objects_in(json["nodes"])) {
    run.nodes.push_back(node.fields());
  }
  for (const JsonView& finding : objects_in(json["findings"])) {
    run.findings.push_back({.kind = finding["kind"].text(),
                            .device = finding["device"].text(),
                            .text = finding["text"].text(),
                            .advice = finding["advice"].text(),
                            .fails = finding["fails"].flag()});
  }
  run.unknown = unknown_fields(run, json.json());
  for (const JsonView& device : json["devices"].items()) {
    run.devices.push_back(device_from(device));
  }
  for (const JsonView& result : json["results"].items()) {
    run.results.push_back(result_from(result));
  }
  return run;
}

/// What we write always passes; a script's file may not.
void check(Run& run, const JsonView& json) {
  if (!run.started.empty()) {
    const auto date = parse_date(run.started);
    if (!date) {
      json["started"].refuse("is not a date such as 2026-12-25T10:00:00Z");
    }
    run.started = *date;
  }
  const std::vector<JsonView> written = json["results"].required().items();
  for (std::size_t i = 0; i < written.size(); ++i) {
    const Result& result = run.results[i];
    if (result.status == Status::ok && !result.seconds && !result.rate) {
      written[i].refuse("has neither seconds nor a rate");
    }
  }
}

}  // namespace

void from_json(const Json& json, Result& result) { result = result_from(JsonView(json)); }
void from_json(const Json& json, DeviceRecord& device) { device = device_from(JsonView(json)); }
void from_json(const Json& json, Run& run) { run = run_from(JsonView(json)); }

std::vector<Run> read_peakline(const JsonView& file) {
  if (const std::size_t version = file["version"].count(); version > json_format_version) {
    file.refuse(
        fmt::format("is in version {} of the format, and this Peakline reads version {}; "
                    "use a newer Peakline",
                    version, json_format_version));
  }
  std::vector<Run> runs;
  for (const JsonView& run : file["runs"].required().items()) {
    check(runs.emplace_back(run_from(run)), run);
  }
  return runs;
}

}  // namespace peakline::detail
