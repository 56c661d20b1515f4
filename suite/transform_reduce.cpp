#include "suite.hpp"

namespace peakline::suite {

void register_transform_reduce(Registry& /*registry*/) {}

}  // namespace peakline::suite
