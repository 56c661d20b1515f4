#include "cli/options.hpp"

namespace peakline::detail {

void add_report_command(Command /*program*/) {}

}  // namespace peakline::detail
