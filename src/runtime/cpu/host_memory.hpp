#pragma once

#include <cstddef>

namespace peakline::detail {

[[nodiscard]] std::size_t installed_memory();

/// The installed memory, or the control group's limit where that is less.
[[nodiscard]] std::size_t usable_memory();

/// What could be touched now without waking the kernel's out-of-memory killer.
[[nodiscard]] std::size_t available_memory();

}  // namespace peakline::detail
