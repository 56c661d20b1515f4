#pragma once

#include <string>

#include "cli/console.hpp"

namespace peakline::detail {

struct ModelOptions {
  std::string file;
  std::string json;
};

[[nodiscard]] int model_command(const ModelOptions& options, Console& console);

}  // namespace peakline::detail
