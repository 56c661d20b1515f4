#include "suite.hpp"

namespace peakline::suite {

void register_ladder(Registry& /*registry*/) {}

}  // namespace peakline::suite
