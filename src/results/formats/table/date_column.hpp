#pragma once

#include "results/formats/table/rows.hpp"

namespace peakline::detail {

/// Brings each row's date from any spelling of a spreadsheet's to ours. If any is no date, the
/// column is one more annotation. Throws InvalidArgument if nothing in it tells days from months.
void read_dates(TableRows& read);

}  // namespace peakline::detail
