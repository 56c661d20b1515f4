#include "suite.hpp"

namespace peakline::suite {

void register_alloc(Registry& /*registry*/) {}

}  // namespace peakline::suite
