#include "results/formats/json.hpp"

#include <initializer_list>
#include <limits>
#include <nlohmann/json.hpp>
#include <peakline/error.hpp>

namespace peakline::detail {
namespace {

constexpr int format_version = 1;

Value value_from_json(const Json& json) {
  if (json.is_number_integer()) {
    return json.get<std::int64_t>();
  }
  if (json.is_string()) {
    return json.get<std::string>();
  }
  // JSON has no NaN or infinity; they were written as null.
  return json.is_null() ? std::numeric_limits<double>::quiet_NaN() : json.get<double>();
}

Fields fields_from_json(const Json& json) {
  Fields fields;
  for (const auto& item : json.items()) {
    fields.emplace_back(item.key(), value_from_json(item.value()));
  }
  return fields;
}

template <class Enum>
Enum enum_named(const std::string& name, std::initializer_list<Enum> all) {
  for (const Enum candidate : all) {
    if (name_of(candidate) == name) {
      return candidate;
    }
  }
  throw InvalidArgument("'" + name + "' is not a known role or status");
}

template <class Container>
void put_unless_empty(Json& json, const char* key, const Container& value) {
  if (!value.empty()) {
    json[key] = value;
  }
}

Json seconds_to_json(const Seconds& seconds) {
  Json json{{"median", seconds.median},           {"mean", seconds.mean},
            {"ci_low", seconds.ci_low},           {"ci_high", seconds.ci_high},
            {"wall_median", seconds.wall_median}, {"samples", seconds.samples}};
  put_unless_empty(json, "throttled", seconds.throttled);
  return json;
}

Seconds seconds_from_json(const Json& json) {
  return {.median = json.at("median"),
          .mean = json.at("mean"),
          .ci_low = json.at("ci_low"),
          .ci_high = json.at("ci_high"),
          .wall_median = json.at("wall_median"),
          .samples = json.at("samples").get<std::vector<double>>(),
          .throttled = json.value("throttled", std::vector<std::size_t>{})};
}

Json rate_to_json(const Rate& rate) { return {{"value", rate.value}, {"unit", rate.unit}}; }
Rate rate_from_json(const Json& json) {
  return {.value = json.at("value"), .unit = json.at("unit")};
}

Json run_to_json(const Run& run) {
  Json json{{"id", run.id},
            {"label", run.label},
            {"started", run.started},
            {"peakline", run.version},
            {"commit", run.commit},
            {"annotations", fields_to_json(run.annotations)},
            {"system", fields_to_json(run.system)},
            {"devices", run.devices},
            {"results", run.results}};
  if (run.interrupted) {
    json["interrupted"] = true;
  }
  return json;
}

}  // namespace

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
  put_unless_empty(json, "flags", result.flags);
  put_unless_empty(json, "remark", result.remark);
  for (const Repeat& repeat : result.repeats) {
    json["repeats"].push_back(
        {{"seconds", seconds_to_json(repeat.seconds)}, {"rate", repeat.rate}});
  }
}

void from_json(const Json& json, Result& result) {
  result.benchmark = json.at("benchmark");
  result.device = json.at("device");
  result.axes = fields_from_json(json.at("axes"));
  result.implementation = json.at("implementation");
  result.implementation_version = json.at("implementation_version");
  result.mode = json.at("mode");
  result.role = enum_named(json.at("role"), {Role::own, Role::peer, Role::step});
  result.status =
      enum_named(json.at("status"), {Status::ok, Status::skipped, Status::failed, Status::wrong});
  result.verified = json.at("verified");
  result.reason = json.value("reason", "");
  result.stopped = json.value("stopped", "");
  if (json.contains("seconds")) {
    result.seconds = seconds_from_json(json.at("seconds"));
  }
  if (json.contains("rate")) {
    result.rate = rate_from_json(json.at("rate"));
  }
  if (json.contains("limit")) {
    const Json& limit = json.at("limit");
    result.limit = {.fraction = limit.at("fraction"),
                    .of = limit.at("of"),
                    .peak = rate_from_json(limit.at("peak"))};
  }
  result.counters = fields_from_json(json.at("counters"));
  result.flags = json.value("flags", std::vector<std::string>{});
  result.remark = json.value("remark", "");
  for (const Json& repeat : json.value("repeats", Json::array())) {
    result.repeats.push_back(
        {.seconds = seconds_from_json(repeat.at("seconds")), .rate = repeat.at("rate")});
  }
}

void to_json(Json& json, const DeviceRecord& device) {
  json = {{"id", device.id}, {"name", device.name}, {"kind", device.kind}};
  json.update(fields_to_json(device.facts));
  json["annotations"] = fields_to_json(device.annotations);
  put_unless_empty(json, "error", device.error);
}

void from_json(const Json& json, DeviceRecord& device) {
  device.id = json.at("id");
  device.name = json.at("name");
  device.kind = json.at("kind");
  device.annotations = fields_from_json(json.at("annotations"));
  device.error = json.value("error", "");
  Json facts = json;
  for (const char* key : {"id", "name", "kind", "annotations", "error"}) {
    facts.erase(key);
  }
  device.facts = fields_from_json(facts);
}

std::string to_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string to_document(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string write_json(const std::vector<Run>& runs) {
  Json file{{"format", "peakline"}, {"version", format_version}, {"runs", Json::array()}};
  for (const Run& run : runs) {
    file["runs"].push_back(run_to_json(run));
  }
  return to_document(file);
}

}  // namespace peakline::detail
