#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <peakline/error.hpp>

#include "cli/commands.hpp"
#include "cli/output_file.hpp"
#include "geometry/render/picture.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

/// The `count` numbers of an option's value, each from `least` to `most`.
template <class T>
std::vector<T> numbers_of(std::string_view option, const std::string& value, std::size_t count,
                          T least, T most, std::string_view expected) {
  std::string list = value;
  std::ranges::replace_if(list, [](char mark) { return mark == ':' || mark == 'x'; }, ',');
  const std::vector<std::string_view> parts = split(list, ',');
  std::vector<T> numbers;
  for (const std::string_view part : parts) {
    if (const auto number = parse_number<T>(trim(part));
        number && *number >= least && *number <= most) {
      numbers.push_back(*number);
    }
  }
  if (parts.size() != count || numbers.size() != count) {
    throw InvalidArgument(fmt::format("{}: '{}' is not {}", option, value, expected));
  }
  return numbers;
}

render::CutShape cut_named(const std::string& name) {
  using enum render::CutShape;
  const std::map<std::string, render::CutShape> shapes{
      {"quarter", quarter}, {"half", half}, {"top", top}, {"none", none}};
  if (!shapes.contains(name)) {
    throw InvalidArgument(fmt::format("--cut: '{}' is not quarter, half, top or none", name));
  }
  return shapes.at(name);
}

render::Picture picture_of(const RenderOptions& options) {
  render::Picture picture;
  const auto size = numbers_of("--size", options.size, 2, 16, 4096,
                               "a width and a height from 16 to 4096, such as 1200x800");
  picture.width = size[0];
  picture.height = size[1];
  const auto angles = numbers_of("--view", options.view, 2, -360.0, 360.0,
                                 "two angles from -360 to 360, such as 55,24");
  picture.view = {angles[0], angles[1]};
  picture.cut = cut_named(options.cut);
  picture.rays =
      numbers_of<std::size_t>("--rays", options.rays, 1, 0, 10'000, "a count from 0 to 10000")[0];
  if (options.highlight == "none") {
    picture.highlight = complement;
  } else if (!options.highlight.empty()) {
    picture.highlight = numbers_of("--highlight", options.highlight, 1, 1,
                                   std::numeric_limits<int>::max(), "a volume's id, or none")[0];
  }
  if (!options.origin.empty()) {
    const auto at =
        numbers_of("--origin", options.origin, 3, -1e30, 1e30, "a point, such as 180,250,-27");
    picture.origin = {at[0], at[1], at[2]};
  }
  return picture;
}

}  // namespace

int render_command(const RenderOptions& options, Console& console) {
  const render::Picture picture = picture_of(options);
  require_distinct(options.output, options.model);
  const std::string extension = std::filesystem::path(options.output).extension();
  if (!extension.empty() && lower_case(extension) != ".png") {
    throw InvalidArgument(
        fmt::format("the picture is a PNG, so '{}' must end in .png", options.output));
  }
  const Device device(options.device);
  OutputFile output(options.output, console);
  output.write(render::draw(Model::load(options.model), device, picture));
  output.finish();
  return exit_fine;
}

}  // namespace peakline::detail
