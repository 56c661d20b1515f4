#include "cli/ray_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <iostream>
#include <limits>
#include <peakline/error.hpp>

namespace peakline::detail {
namespace {

constexpr std::array ray_column_names{"x", "y", "z", "u", "v", "w"};

std::istream& opened(const std::string& path, std::ifstream& file) {
  if (path == "-") {
    return std::cin;
  }
  file.open(path, std::ios::binary);
  if (!file || (file.peek(), file.bad())) {
    throw InvalidArgument(fmt::format("cannot read '{}': {}", path, std::strerror(errno)));
  }
  return file;
}

}  // namespace

RayFile::RayFile(const std::string& path)
    : table_(opened(path, file_), path == "-" ? "standard input" : path,
             {ray_column_names.begin(), ray_column_names.end()}, 0,
             CsvReader::Spaces::may_separate),
      volume_column_(table_.find_column("volume")) {
  std::ranges::transform(ray_column_names, ray_columns_.begin(),
                         [&](const char* name) { return table_.column(name); });
}

RayRows RayFile::read(std::size_t count, const Model& model) {
  RayRows rows;
  while (rows.rays.size() < count && table_.next_row()) {
    rows.rays.push_back(read_ray());
    rows.volumes.push_back(read_volume(model));
    rows.row_numbers.push_back(table_.row_number());
  }
  return rows;
}

Ray RayFile::read_ray() {
  std::array<double, 6> values{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = table_.number(ray_columns_[i]);
    if (!std::isfinite(values[i])) {
      table_.refuse_cell(ray_columns_[i], "is not a finite number");
    }
  }
  const auto [x, y, z, u, v, w] = values;
  if (u == 0 && v == 0 && w == 0) {
    table_.refuse_row("the direction in columns u, v and w is zero");
  }
  return {{x, y, z}, {u, v, w}};
}

std::int32_t RayFile::read_volume(const Model& model) {
  if (!volume_column_ || table_.text(*volume_column_).empty()) {
    return volume_not_given;
  }
  const double number = table_.number(*volume_column_);
  const bool is_id = number >= 0 && number <= std::numeric_limits<std::int32_t>::max() &&
                     number == std::floor(number);
  if (!is_id || (number != complement && !model.has_volume(static_cast<std::int32_t>(number)))) {
    table_.refuse_cell(*volume_column_,
                       "is not a volume of the model; `peakline model` lists them");
  }
  return static_cast<std::int32_t>(number);
}

}  // namespace peakline::detail
