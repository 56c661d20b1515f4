#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <optional>
#include <peakline/model.hpp>
#include <string>
#include <vector>

#include "support/csv_reader.hpp"
#include "support/pinned.hpp"

namespace peakline::detail {

inline constexpr std::int32_t volume_not_given = -1;

struct RayRows {
  std::vector<Ray> rays;
  std::vector<std::int32_t> volumes;
  std::vector<std::size_t> row_numbers;
};

/// A CSV file of rays, or standard input for `-`. A bad row throws InvalidArgument.
class RayFile : Pinned {
 public:
  explicit RayFile(const std::string& path);

  /// The next rays, all valid in this model; fewer than `count` only at the end.
  [[nodiscard]] RayRows read(std::size_t count, const Model& model);

 private:
  Ray read_ray();
  std::int32_t read_volume(const Model& model);

  std::ifstream file_;
  CsvReader table_;
  std::array<std::size_t, 6> ray_columns_{};
  std::optional<std::size_t> volume_column_;
};

}  // namespace peakline::detail
