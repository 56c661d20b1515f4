#pragma once

// The two ways into the command line. Each gives the exit status.

namespace peakline {
class Registry;
}

namespace peakline::detail {

[[nodiscard]] int peakline_main(int argc, char** argv);

/// For a user's program, which has the functions of <peakline/benchmark/module.hpp> linked in.
[[nodiscard]] int benchmark_main(int argc, char** argv, void (*register_in)(Registry&),
                                 int (*interface)());

}  // namespace peakline::detail
