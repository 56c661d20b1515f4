#include "suite.hpp"

namespace peakline::suite {

void register_top_k(Registry& /*registry*/) {}

}  // namespace peakline::suite
