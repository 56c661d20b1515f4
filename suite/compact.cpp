#include "suite.hpp"

namespace peakline::suite {

void register_compact(Registry& /*registry*/) {}

}  // namespace peakline::suite
