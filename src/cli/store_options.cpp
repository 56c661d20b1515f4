#include "cli/options.hpp"

namespace peakline::detail {

void add_store_commands(Command /*program*/) {}

}  // namespace peakline::detail
