#pragma once

#include <span>

#include "results/store/database.hpp"

namespace peakline::detail {

/// Step N takes a store from version N to N + 1, and version 0 is an empty file. A step that has
/// been released is never changed: add another.
[[nodiscard]] std::span<const char* const> schema_steps();

/// Brings the store to the last version, wholly or not at all. A file that is no store, or is of a
/// later version, throws Error and is left as it was.
void migrate(const Database& database, std::span<const char* const> steps);

}  // namespace peakline::detail
