#include "suite.hpp"

namespace peakline::suite {

void register_is_heap(Registry& /*registry*/) {}

}  // namespace peakline::suite
