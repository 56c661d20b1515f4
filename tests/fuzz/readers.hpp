#pragma once

#include <string>

namespace peakline::test {

/// Whether the readers accept `bytes`. Throws if they fail in any way but a refusal, or if what
/// they read cannot be exported in every format and read back.
bool check_readers_on(const std::string& bytes);

}  // namespace peakline::test
