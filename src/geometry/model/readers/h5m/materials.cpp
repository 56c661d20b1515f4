#include "geometry/model/readers/h5m/materials.hpp"

#include <fmt/format.h>

#include <peakline/error.hpp>

#include "geometry/model/readers/lines.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

constexpr std::string_view complement_suffix = "_comp";

/// "9" of "mat:9/rho:-12.0" and of "mat_9_rho_1.00"; empty if the name gives no material.
std::string_view material_in(std::string_view name) {
  constexpr std::size_t prefix = 4;
  for (const std::string_view property : split(name, '/')) {
    if (is_keyword(property.substr(0, prefix), "mat:")) {
      return trim(property.substr(prefix));
    }
  }
  if (is_keyword(name.substr(0, prefix), "mat_")) {
    return trim(name.substr(prefix, name.find("_rho_", prefix) - prefix));
  }
  return {};
}

void assign(std::string& assigned, std::string_view material, std::int32_t volume) {
  if (!assigned.empty() && assigned != material) {
    throw InvalidArgument(fmt::format("volume {} is in the groups of two materials, {} and {}",
                                      volume, quote(assigned), quote(material)));
  }
  assigned = material;
}

void assign_to_members(const EntitySets& sets, const EntitySet& group, std::string_view material,
                       Materials& materials) {
  for (const IdRange& range : group.contents) {
    const IdRange members = range.within(sets.ids);
    for (std::int64_t id = members.first; id < members.end; ++id) {
      const std::size_t row = sets.ids.row_of(id);
      if (sets.rows[row].kind == SetKind::volume) {
        assign(materials.of_sets[row], material, sets.rows[row].user_id);
      }
    }
  }
}

}  // namespace

Materials assign_materials(const EntitySets& sets) {
  Materials materials{std::vector<std::string>(sets.rows.size()), ""};
  for (const EntitySet& set : sets.rows) {
    std::string_view material = material_in(set.name);
    if (set.kind != SetKind::group || material.empty()) {
      continue;
    }
    if (material.ends_with(complement_suffix)) {
      material.remove_suffix(complement_suffix.size());
      assign(materials.of_complement, material, complement);
    } else if (set.name.ends_with(complement_suffix)) {
      assign(materials.of_complement, material, complement);
    } else {
      assign_to_members(sets, set, material, materials);
    }
  }
  return materials;
}

}  // namespace peakline::detail
