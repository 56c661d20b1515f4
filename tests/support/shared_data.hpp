#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string_view>

namespace peakline::test {

/// Why a test that needs `shared_model` is skipped.
inline constexpr const char* no_shared_data =
    "the real models are absent; set PEAKLINE_TEST_DATA to the folder that holds models/";

/// A file among the real models, which are kept outside the repository.
[[nodiscard]] inline std::optional<std::filesystem::path> shared_model(std::string_view name) {
  const char* chosen = std::getenv("PEAKLINE_TEST_DATA");
  const std::filesystem::path data =
      chosen != nullptr ? chosen : PEAKLINE_SOURCE_DIR "/../shared/data";
  const std::filesystem::path file = data / "models" / name;
  std::error_code ignored;
  return std::filesystem::exists(file, ignored) ? std::optional(file) : std::nullopt;
}

}  // namespace peakline::test
