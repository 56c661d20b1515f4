#include "harness/workers/messages.hpp"

#include <nlohmann/json.hpp>

#include "harness/provenance.hpp"

namespace peakline::detail {

FoundDevices find_device_records(Backend backend) {
  const DeviceList list = find_devices(backend);
  FoundDevices found{.devices = {}, .why_none = list.why_none};
  for (const DeviceInfo& device : list.devices) {
    found.devices.push_back(describe_device(device));
  }
  return found;
}

Json request_to_json(const Request& request) {
  // Paths and axis values travel as bytes, since they need not be UTF-8.
  const auto bytes_of = [](const std::vector<std::string>& texts) {
    std::vector<std::vector<char>> all;
    all.reserve(texts.size());
    for (const std::string& text : texts) {
      all.emplace_back(text.begin(), text.end());
    }
    return all;
  };
  return {{"device", request.device},
          {"soak_seconds", request.soak.seconds},
          {"soak_start", request.soak.start},
          {"waits_at_gates", request.waits_at_gates},
          {"modules", bytes_of(request.modules)},
          {"axes", bytes_of(request.selection.axes)},
          {"patterns", request.selection.patterns},
          {"implementations", request.selection.implementations},
          {"effort", request.selection.effort},
          {"mode", request.method.mode},
          {"samples", request.method.samples},
          {"max_seconds", request.method.max_seconds},
          {"energy", request.method.energy},
          {"tunes", request.tunes},
          {"first_case", request.resumption.first_case},
          {"failures", request.resumption.failures},
          {"with_limits", request.resumption.with_limits}};
}

Request request_from_json(const Json& json) {
  const auto texts_of = [&](const char* key) {
    std::vector<std::string> texts;
    for (const auto& bytes : json.at(key).get<std::vector<std::vector<char>>>()) {
      texts.emplace_back(bytes.begin(), bytes.end());
    }
    return texts;
  };
  Request request;
  request.modules = texts_of("modules");
  request.selection.axes = texts_of("axes");
  json.at("device").get_to(request.device);
  json.at("soak_seconds").get_to(request.soak.seconds);
  json.at("soak_start").get_to(request.soak.start);
  json.at("waits_at_gates").get_to(request.waits_at_gates);
  json.at("patterns").get_to(request.selection.patterns);
  json.at("implementations").get_to(request.selection.implementations);
  json.at("effort").get_to(request.selection.effort);
  json.at("mode").get_to(request.method.mode);
  json.at("samples").get_to(request.method.samples);
  json.at("max_seconds").get_to(request.method.max_seconds);
  json.at("energy").get_to(request.method.energy);
  json.at("tunes").get_to(request.tunes);
  json.at("first_case").get_to(request.resumption.first_case);
  json.at("failures").get_to(request.resumption.failures);
  json.at("with_limits").get_to(request.resumption.with_limits);
  return request;
}

}  // namespace peakline::detail
