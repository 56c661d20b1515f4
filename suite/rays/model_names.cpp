#include "rays/model_names.hpp"

#include <fmt/format.h>

#include <charconv>
#include <peakline/error.hpp>

#include "rays/tokamak.hpp"

namespace peakline::suite {
namespace {

constexpr std::string_view scaled_tokamak = "tokamak:";

}  // namespace

bool is_built_in_model(std::string_view name) {
  return name == "tokamak" || name.starts_with(scaled_tokamak);
}

Model make_model(std::string_view name) {
  if (!is_built_in_model(name)) {
    return Model::load(name);
  }
  if (!name.starts_with(scaled_tokamak)) {
    return Model(make_tokamak(1));
  }
  double resolution = 0;
  const char* last = std::to_address(name.end());
  const bool is_number =
      std::from_chars(name.data() + scaled_tokamak.size(), last, resolution).ptr == last;
  if (is_number && resolution >= coarsest_tokamak && resolution <= finest_tokamak) {
    return Model(make_tokamak(resolution));
  }
  throw InvalidArgument(fmt::format("in '{}', the resolution must be a number from {} to {}", name,
                                    coarsest_tokamak, finest_tokamak));
}

}  // namespace peakline::suite
