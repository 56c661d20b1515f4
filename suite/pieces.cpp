#include "suite.hpp"

namespace peakline::suite {

void register_pieces(Registry& /*registry*/) {}

}  // namespace peakline::suite
