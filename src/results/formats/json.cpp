#include "results/formats/json.hpp"

#include <nlohmann/json.hpp>

namespace peakline::detail {
namespace {

template <class Container>
void put_unless_empty(Json& json, const char* key, const Container& value) {
  if (!value.empty()) {
    json[key] = value;
  }
}

template <class Number>
void put_unless_zero(Json& json, const char* key, Number value) {
  if (value != 0) {
    json[key] = value;
  }
}

Json seconds_to_json(const Seconds& seconds) {
  Json json{{"median", seconds.median},
            {"mean", seconds.mean},
            {"ci_low", seconds.ci_low},
            {"ci_high", seconds.ci_high}};
  put_unless_zero(json, "wall_median", seconds.wall_median);
  json["samples"] = seconds.samples;
  put_unless_empty(json, "throttled", seconds.throttled);
  put_unless_zero(json, "count", seconds.count);
  put_unless_zero(json, "deviation", seconds.deviation);
  return json;
}

Json rate_to_json(const Rate& rate) {
  Json json{{"value", rate.value}, {"unit", rate.unit}};
  if (rate.better == Better::lower) {
    json["better"] = name_of(rate.better);
  }
  put_unless_empty(json, "samples", rate.samples);
  return json;
}

Json finding_to_json(const Finding& finding) {
  Json json{{"kind", finding.kind}};
  put_unless_empty(json, "device", finding.device);
  json["text"] = finding.text;
  put_unless_empty(json, "advice", finding.advice);
  json["fails"] = finding.fails;
  return json;
}

/// A value that is neither a number nor a string is held as its JSON text.
bool is_text_of(const Json& text, const Json& value) {
  return text.is_string() && !value.is_string() && text == value.dump();
}

/// Lists whatever `read` has and `written` lacks, as [JSON pointer, value, whether held as text].
// NOLINTNEXTLINE(misc-no-recursion): no deeper than what we write
void collect_missing(const Json& read, const Json& written, const Json::json_pointer& place,
                     Json& missing) {
  if (read.is_object() && written.is_object()) {
    for (const auto& [key, value] : read.get_ref<const Json::object_t&>()) {
      const auto found = written.find(key);
      if (found == written.end() || is_text_of(*found, value)) {
        missing.push_back(Json::array({(place / key).to_string(), value, found != written.end()}));
      } else if (value.is_structured()) {
        collect_missing(value, *found, place / key, missing);
      }
    }
  } else if (read.is_array() && written.is_array()) {
    for (std::size_t i = 0; i < std::min(read.size(), written.size()) && read[i].is_object(); ++i) {
      collect_missing(read[i], written[i], place / i, missing);
    }
  }
}

template <class Record>
UnknownFields unknown_to(const Record& record, const Json& read) {
  Json missing;
  collect_missing(read, Json(record), Json::json_pointer(), missing);
  return missing.empty() ? "" : missing.dump();
}

/// What was changed since it was read stays changed.
void restore(const UnknownFields& unknown, Json& json) {
  if (unknown.empty()) {
    return;
  }
  for (const Json& entry : Json::parse(unknown)) {
    const Json::json_pointer place(entry.at(0).get<std::string>());
    const bool is_held_as_text = entry.at(2);
    if (json.contains(place) ? is_text_of(json[place], entry.at(1))
                             : !is_held_as_text && json.contains(place.parent_pointer())) {
      json[place] = entry.at(1);
    }
  }
}

}  // namespace

UnknownFields unknown_fields(const Result& result, const Json& read) {
  return unknown_to(result, read);
}

UnknownFields unknown_fields(const DeviceRecord& device, const Json& read) {
  return unknown_to(device, read);
}

UnknownFields unknown_fields(const Run& run, const Json& read) { return unknown_to(run, read); }

Json value_to_json(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Json fields_to_json(const Fields& fields) {
  Json json = Json::object();
  for (const auto& [name, value] : fields) {
    json[name] = value_to_json(value);
  }
  return json;
}

void to_json(Json& json, const Result& result) {
  json = {{"benchmark", result.benchmark},
          {"device", result.device},
          {"axes", fields_to_json(result.axes)},
          {"implementation", result.implementation},
          {"implementation_version", result.implementation_version},
          {"mode", result.mode},
          {"role", name_of(result.role)},
          {"status", name_of(result.status)},
          {"verified", result.verified}};
  put_unless_empty(json, "reason", result.reason);
  put_unless_empty(json, "stopped", result.stopped);
  if (result.seconds) {
    json["seconds"] = seconds_to_json(*result.seconds);
  }
  if (result.rate) {
    json["rate"] = rate_to_json(*result.rate);
  }
  if (result.limit) {
    json["limit"] = {{"fraction", result.limit->fraction},
                     {"of", result.limit->of},
                     {"peak", rate_to_json(result.limit->peak)}};
  }
  json["counters"] = fields_to_json(result.counters);
  put_unless_empty(json, "annotations", fields_to_json(result.annotations));
  put_unless_empty(json, "flags", result.flags);
  put_unless_empty(json, "remark", result.remark);
  for (const Repeat& repeat : result.repeats) {
    json["repeats"].push_back(
        {{"seconds", seconds_to_json(repeat.seconds)}, {"rate", repeat.rate}});
  }
  restore(result.unknown, json);
}

void to_json(Json& json, const DeviceRecord& device) {
  json = {{"id", device.id}, {"name", device.name}, {"kind", device.kind}};
  json.update(fields_to_json(device.facts));
  json["annotations"] = fields_to_json(device.annotations);
  put_unless_empty(json, "error", device.error);
  restore(device.unknown, json);
}

void to_json(Json& json, const Run& run) {
  json = {{"id", run.id},
          {"label", run.label},
          {"started", run.started},
          {"peakline", run.version},
          {"commit", run.commit},
          {"annotations", fields_to_json(run.annotations)},
          {"system", fields_to_json(run.system)}};
  if (run.interrupted) {
    json["interrupted"] = true;
  }
  if (!run.source.format.empty()) {
    json["source"] = {{"format", run.source.format}, {"file", run.source.file}};
    put_unless_empty(json["source"], "notes", run.source.notes);
  }
  for (const Fields& node : run.nodes) {
    json["nodes"].push_back(fields_to_json(node));
  }
  for (const Finding& finding : run.findings) {
    json["findings"].push_back(finding_to_json(finding));
  }
  json["devices"] = run.devices;
  json["results"] = run.results;
  restore(run.unknown, json);
}

std::string to_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string to_document(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string write_json(const std::vector<Run>& runs) {
  Json file{{"format", "peakline"}, {"version", json_format_version}};
  file["runs"] = runs;
  return to_document(file);
}

}  // namespace peakline::detail
