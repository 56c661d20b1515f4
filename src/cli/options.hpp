#pragma once

// Each group of commands declares itself, in the file NAME_options.cpp.

#include "cli/command_line.hpp"

namespace peakline::detail {

void add_benchmark_commands(Command program);  ///< devices, list, run and tune
void add_store_commands(Command program);      ///< runs, compare and history
void add_report_command(Command program);
void add_exchange_commands(Command program);  ///< import and export
void add_geometry_commands(Command program);  ///< model, trace and render

/// `peakline` itself, which has them all.
[[nodiscard]] Program peakline_program();

}  // namespace peakline::detail
