#pragma once

// The `*.answers.csv` files beside the shared models: rays, with DAGMC's answers to them.

#include <array>
#include <filesystem>
#include <fstream>
#include <peakline/ray.hpp>
#include <string>
#include <vector>

#include "support/text.hpp"

namespace peakline::test {

inline constexpr std::array models_with_answers{"dagmc_slabs", "inspector_twotouchingcuboids",
                                                "paramak_tokamak", "parastell_nwl_geom", "tokamak"};

struct DagmcAnswer {
  std::int32_t volume;
  Ray ray;
  std::int32_t surface;
  double distance;
  std::int32_t next_volume;
  double closest;
};

[[nodiscard]] inline std::filesystem::path answers_beside(std::filesystem::path model) {
  return model.replace_extension(".answers.csv");
}

[[nodiscard]] inline std::vector<DagmcAnswer> read_answers(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::vector<DagmcAnswer> answers;
  std::string line;
  std::getline(file, line);
  while (std::getline(file, line)) {
    const auto cells = detail::split(line, ',');
    const auto real = [&](std::size_t i) { return std::stod(std::string(cells.at(i))); };
    const auto id = [&](std::size_t i) { return std::stoi(std::string(cells.at(i))); };
    const Ray ray{{real(1), real(2), real(3)}, {real(4), real(5), real(6)}};
    answers.push_back({id(0), ray, id(7), real(8), id(9), real(10)});
  }
  return answers;
}

}  // namespace peakline::test
