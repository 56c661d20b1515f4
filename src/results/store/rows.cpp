#include "results/store/rows.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "results/formats/json.hpp"
#include "results/formats/json_view.hpp"

namespace peakline::detail {
namespace {

std::string record_text(const Json& json) {
  std::string line = to_line(json);
  line.pop_back();
  return line;
}

template <class Read>
auto read_record(const Database& database, const std::string& record, Read read) {
  try {
    return read(Json::parse(record));
  } catch (const std::exception& failure) {
    database.refuse(fmt::format("holds a damaged record: {}", failure.what()));
  }
}

}  // namespace

std::string to_record(const Run& run) {
  Run heading = run;
  heading.results.clear();
  return record_text(heading);
}

std::string to_record(const Result& result) { return record_text(result); }
std::string to_record(const Fields& axes) { return record_text(fields_to_json(axes)); }

Run run_of_record(const Database& database, const std::string& record) {
  return read_record(database, record, [](const Json& json) { return json.get<Run>(); });
}

Result result_of_record(const Database& database, const std::string& record) {
  return read_record(database, record, [](const Json& json) { return json.get<Result>(); });
}

Fields axes_of_record(const Database& database, const std::string& record) {
  return read_record(database, record, [](const Json& json) { return JsonView(json).fields(); });
}

Run load_heading(const Database& database, std::int64_t number) {
  Statement row(database, "SELECT record FROM runs WHERE number = ?");
  if (!row.with(number).next()) {
    database.refuse(fmt::format("has no run {}", number));
  }
  return run_of_record(database, row.text(0));
}

}  // namespace peakline::detail
