#pragma once

// The result file, and its parts for messages between processes.

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

using Json = nlohmann::ordered_json;

inline constexpr int json_format_version = 1;

[[nodiscard]] Json value_to_json(const Value& value);
[[nodiscard]] Json fields_to_json(const Fields& fields);

void to_json(Json& json, const Result& result);
void from_json(const Json& json, Result& result);
void to_json(Json& json, const DeviceRecord& device);
void from_json(const Json& json, DeviceRecord& device);
void to_json(Json& json, const Run& run);
void from_json(const Json& json, Run& run);

/// What `read` holds that writing the record would not give back.
[[nodiscard]] UnknownFields unknown_fields(const Result& result, const Json& read);
[[nodiscard]] UnknownFields unknown_fields(const DeviceRecord& device, const Json& read);
[[nodiscard]] UnknownFields unknown_fields(const Run& run, const Json& read);

/// Bytes that are not UTF-8, as a driver's or a user's text may hold, become U+FFFD.
[[nodiscard]] std::string to_line(const Json& json);
[[nodiscard]] std::string to_document(const Json& json);

[[nodiscard]] std::string write_json(const std::vector<Run>& runs);

}  // namespace peakline::detail
