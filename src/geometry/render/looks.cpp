#include "geometry/render/looks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <peakline/error.hpp>

#include "support/text.hpp"

namespace peakline::detail::render {
namespace {

/// Later rounds of the same hues are darker or paler, which every eye can tell.
Rgb material_colour(std::size_t index) {
  constexpr std::array<std::uint32_t, 6> hues{0xE69F00, 0x009E73, 0x56B4E9,
                                              0xBBBBBB, 0x0072B2, 0xD55E00};
  const Rgb hue = from_hex(hues[index % hues.size()]);
  const std::array rounds{hue, lit(hue, 0.35), mix(hue, white, 0.45)};
  return rounds[index / hues.size() % rounds.size()];
}

/// Transport codes wrap a model in these, and they would hide it.
bool is_empty_space(const Volume& volume) {
  const std::string material = lower_case(volume.material);
  return material == "graveyard" || material == "vacuum" || material == "void";
}

std::int32_t largest_of_several(const Model& model, const std::vector<Volume>& volumes) {
  std::int32_t largest = complement;
  double most = 0;
  for (const Volume& volume : volumes) {
    const Measure measure = model.measure(volume.id);
    if (volumes.size() > 1 && measure.open_edges == 0 && measure.volume > most) {
      largest = volume.id;
      most = measure.volume;
    }
  }
  return largest;
}

}  // namespace

Looks::Looks(const Model& model, std::optional<std::int32_t> wanted) {
  std::vector<Volume> shown = model.mesh().volumes;
  if (!std::ranges::all_of(shown, is_empty_space)) {
    std::erase_if(shown, is_empty_space);
  }
  highlight = wanted ? *wanted : largest_of_several(model, shown);
  if (highlight != complement) {
    if (!model.has_volume(highlight)) {
      throw InvalidArgument(fmt::format(
          "the model has no volume {} to highlight; `peakline model` lists them", highlight));
    }
    const std::string& material = model.material(highlight);
    legend.push_back({material.empty() ? fmt::format("volume {}", highlight)
                                       : fmt::format("{} (volume {})", material, highlight),
                      from_hex(highlight_colour)});
  }
  std::map<std::string, Rgb> colours;
  for (const auto& [id, material] : shown) {
    if (id == highlight) {
      continue;
    }
    const std::string name = material.empty() ? fmt::format("volume {}", id) : material;
    const auto [entry, is_new] = colours.try_emplace(name, material_colour(colours.size()));
    if (is_new) {
      legend.push_back({name, entry->second});
    }
    solids.emplace(id, Solid{entry->second, model.measure(id).open_edges == 0});
  }
}

}  // namespace peakline::detail::render
