#include "results/store/references.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <peakline/error.hpp>

#include "results/formats/formats.hpp"
#include "support/private_folder.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

constexpr std::string_view reference_prefix = "reference:";

std::filesystem::path reference_folder() { return private_folder() / "references"; }

}  // namespace

bool names_a_reference(std::string_view name) { return name.starts_with(reference_prefix); }

std::vector<std::string> reference_names() {
  std::vector<std::string> names;
  std::error_code absent;
  for (const auto& file : std::filesystem::directory_iterator(reference_folder(), absent)) {
    if (file.path().extension() == ".json") {
      names.push_back(std::string(reference_prefix) + file.path().stem().string());
    }
  }
  if (names.empty()) {
    throw InvalidArgument(fmt::format("this installation has no reference runs in '{}'",
                                      reference_folder().string()));
  }
  std::ranges::sort(names);
  return names;
}

Run load_reference(const std::string& name) {
  if (const auto names = reference_names(); std::ranges::count(names, name) == 0) {
    throw InvalidArgument(fmt::format("'{}' is no reference run (there are: {}){}", name,
                                      fmt::join(names, ", "), suggestion(name, names)));
  }
  const std::string file = name.substr(reference_prefix.size()) + ".json";
  Run run = std::move(read_runs(reference_folder() / file).front());
  run.label = name;
  return run;
}

}  // namespace peakline::detail
