#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace peakline::detail {

/// 2026-12-25T10:00:00Z
[[nodiscard]] std::string format_date(std::chrono::sys_seconds time);

/// A date with the year first (or 25.12.2026), and perhaps a time and a zone, as `format_date`
/// writes it. A time with no zone is taken as UTC.
[[nodiscard]] std::optional<std::string> parse_date(std::string_view text);

}  // namespace peakline::detail
