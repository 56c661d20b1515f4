#pragma once

// What the peers from NVIDIA's maths libraries share.

#include <library_types.h>

#include <string>

#include "peers/peer.hpp"

namespace peakline::suite {

/// They all say success with 0.
template <class Status>
void require_success(Status status, const char* call) {
  if (status != Status{}) {
    throw Error(std::string(call) + " failed with status " +
                std::to_string(static_cast<int>(status)));
  }
}

/// The library on this machine may be newer than the headers of the build.
template <class GetProperty>
[[nodiscard]] std::string loaded_version(GetProperty* get_property) {
  const auto part = [&](libraryPropertyType property) {
    int value = 0;
    require_success(get_property(property, &value), "GetProperty");
    return value;
  };
  return dotted(part(MAJOR_VERSION), part(MINOR_VERSION), part(PATCH_LEVEL));
}

}  // namespace peakline::suite
