#include "cli/options.hpp"

namespace peakline::detail {

void add_exchange_commands(Command /*program*/) {}

}  // namespace peakline::detail
