#pragma once

#include "results/record.hpp"

namespace peakline::detail {

/// Takes out what names a machine or its user: host names, devices' UUIDs and serial numbers,
/// absolute paths, and fields that we do not know. A cluster's hosts become node1, node2 and so on.
void make_anonymous(Run& run);

}  // namespace peakline::detail
