#pragma once

namespace peakline::detail {

/// No std::exception, so that nothing takes it for a benchmark's failure.
struct Interrupted {
  int signal;
};

/// From now on SIGINT, SIGTERM and SIGHUP are only noted, so that results can be written first.
void note_interrupts();

[[nodiscard]] bool is_interrupted();
void throw_if_interrupted();

}  // namespace peakline::detail
