#pragma once

#include <peakline/device.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace peakline::detail {

/// The back end that an id such as "cuda:0" names. Throws InvalidArgument for any other name.
[[nodiscard]] Backend backend_of_id(std::string_view id);

/// `present` are the ids that its back end does have; `why_none` is used if there are none.
[[noreturn]] void throw_absent_device(std::string_view id, const std::vector<std::string>& present,
                                      std::string_view why_none);

}  // namespace peakline::detail
