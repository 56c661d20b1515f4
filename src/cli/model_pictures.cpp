#include "cli/model_pictures.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <initializer_list>
#include <peakline/error.hpp>

#include "geometry/render/picture.hpp"
#include "rays/model_names.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

std::string text_of(const Fields& fields, std::string_view name) {
  const Value* value = find(fields, name);
  return value != nullptr ? to_text(*value) : "";
}

/// The case's volume stands out, and its rays are drawn if they start at a point.
render::Picture view_for(const Fields& axes, const Model& model) {
  render::Picture picture;
  picture.width = 600;
  picture.height = 380;
  picture.view = {55, 24};
  picture.cut = render::CutShape::quarter;
  const auto volume = parse_number<std::int32_t>(text_of(axes, "volume"));
  if (volume && model.has_volume(*volume)) {
    picture.highlight = volume;
  }
  const std::string origin = text_of(axes, "origin");
  std::vector<double> at;
  for (const std::string_view part : split(origin, ':')) {
    if (const auto number = parse_number<double>(part); number && std::abs(*number) < 1e30) {
      at.push_back(*number);
    }
  }
  if (at.size() == 3 && text_of(axes, "source") == "point") {
    picture.origin = {at[0], at[1], at[2]};
    picture.rays = 150;
  }
  return picture;
}

report::Block draw_or_explain(const Result& result) {
  const std::string hash = text_of(result.axes, "model");
  const std::string noted = text_of(result.counters, "model_name");
  const std::string name = noted.empty() ? hash : noted;
  std::string reason = "is not at hand; make the report in the folder that holds it";
  for (const std::string& place : {text_of(result.counters, "model_path"), name}) {
    std::error_code unknown;
    if (!suite::is_built_in_model(place) && !std::filesystem::is_regular_file(place, unknown)) {
      continue;
    }
    try {
      // A table kept by hand names its model, and has no hash to hold it to.
      const Model model = suite::make_model(place);
      if (noted.empty() || model.hash() == hash) {
        return report::Picture{render::draw(model, Device("cpu"), view_for(result.axes, model)),
                               fmt::format("The model {}, cut away", name)};
      }
      reason = "has changed since it was measured";
    } catch (const Error& failure) {
      reason = fmt::format("could not be drawn: {}", failure.what());
    }
  }
  return report::Paragraph{fmt::format("No picture: the model {} {}.", name, reason)};
}

}  // namespace

report::Block ModelPictures::of(const Result& result) {
  std::string key;
  for (const char* axis : {"model", "volume", "source", "origin"}) {
    key += text_of(result.axes, axis) + '\n';
  }
  if (!drawn_.contains(key)) {
    drawn_.emplace(key, draw_or_explain(result));
  }
  return drawn_.at(key);
}

}  // namespace peakline::detail
