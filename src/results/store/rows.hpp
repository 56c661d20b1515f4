#pragma once

// Records as the store's rows hold them.

#include <cstdint>
#include <string>

#include "results/record.hpp"
#include "results/store/database.hpp"

namespace peakline::detail {

/// A run's leaves out its results.
[[nodiscard]] std::string to_record(const Run& run);
[[nodiscard]] std::string to_record(const Result& result);
[[nodiscard]] std::string to_record(const Fields& axes);

// These throw Error, naming the store, if the text is damaged.
[[nodiscard]] Run run_of_record(const Database& database, const std::string& record);
[[nodiscard]] Result result_of_record(const Database& database, const std::string& record);
[[nodiscard]] Fields axes_of_record(const Database& database, const std::string& record);

/// Without its results. Throws Error if there is no such run.
[[nodiscard]] Run load_heading(const Database& database, std::int64_t number);

/// Takes a benchmark, `axes_key`, implementation, mode and device.
inline constexpr const char* find_series_sql =
    "SELECT number FROM series WHERE (benchmark, axes_key, implementation, mode, device) = "
    "(?, ?, ?, ?, ?)";

}  // namespace peakline::detail
