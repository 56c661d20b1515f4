#include "suite.hpp"

namespace peakline::suite {

void register_sort(Registry& /*registry*/) {}

}  // namespace peakline::suite
