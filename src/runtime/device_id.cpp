#include "runtime/device_id.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <peakline/error.hpp>

#include "runtime/backend.hpp"
#include "support/text.hpp"

namespace peakline {

std::string_view name_of(Backend backend) {
  constexpr std::array<std::string_view, detail::all_backends.size()> names{"cpu", "cuda", "opencl",
                                                                            "vulkan"};
  return names.at(static_cast<std::size_t>(backend));
}

namespace detail {

Backend backend_of_id(std::string_view id) {
  const std::string_view prefix = id.substr(0, id.find(':'));
  for (const Backend backend : all_backends) {
    if (prefix == name_of(backend)) {
      return backend;
    }
  }
  // By its letters, "gpu" is nearest to "cpu".
  const std::string hint = lower_case(prefix) == "gpu"
                               ? "; a GPU is named by its back end"
                               : suggestion(id, {"cpu", "cuda:0", "opencl:0", "vulkan:0"});
  throw InvalidArgument(
      fmt::format("'{}' is no device id (cpu, cuda:N, opencl:N or vulkan:N){}", id, hint));
}

void throw_absent_device(std::string_view id, const std::vector<std::string>& present,
                         std::string_view why_none) {
  if (present.empty()) {
    throw InvalidArgument(fmt::format("there is no device '{}': {}", id, why_none));
  }
  throw InvalidArgument(
      fmt::format("there is no device '{}': that back end has {}", id, fmt::join(present, ", ")));
}

}  // namespace detail
}  // namespace peakline
