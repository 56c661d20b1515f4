#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

namespace peakline::detail {

/// The caller closes the pipe and waits for the process.
struct PipedChild {
  pid_t id = 0;
  int pipe = -1;
  int error = 0;  ///< the errno, if nothing was started
};

enum class ChildErrors : std::uint8_t { shown, dropped };

/// Starts the program at `arguments[0]`. What it writes to `descriptor` can be read from the pipe,
/// which carries bytes the other way too.
[[nodiscard]] PipedChild spawn_piped(std::vector<std::string> arguments, int descriptor,
                                     ChildErrors errors);

}  // namespace peakline::detail
