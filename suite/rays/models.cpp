#include "rays/models.hpp"

#include <fmt/format.h>

#include <map>
#include <optional>

#include "rays/model_names.hpp"

namespace peakline::suite {

const Model& named_model(const std::string& name) {
  static std::map<std::string, Model> made;
  if (!made.contains(name)) {
    made.emplace(name, make_model(name));
  }
  return made.at(name);
}

std::string model_name_of(const Case& setup) {
  return std::filesystem::path(setup.text("model")).filename().string();
}

const Model& model_of(Case& setup) {
  const std::string name = model_name_of(setup);
  setup.counter("model_name", name);
  if (!is_built_in_model(setup.text("model"))) {
    setup.counter("model_path", std::filesystem::absolute(setup.text("model")).string());
  }
  setup.remark(name);
  return named_model(setup.text("model"));
}

std::int32_t volume_of(const Case& setup) {
  const std::string name = setup.text("model");
  const Model& model = named_model(name);
  const auto volume = static_cast<std::int32_t>(setup.integer("volume"));
  if (!model.has_volume(volume)) {
    const std::vector<Volume>& all = model.mesh().volumes;
    throw InvalidArgument(fmt::format(
        "{} has no volume {}{}", setup.text("model"), volume,
        all.empty() ? "" : fmt::format("; name one such as -a volume={}", all.front().id)));
  }
  if (model.measure(volume).triangles == 0) {
    throw InvalidArgument(fmt::format("volume {} has no triangles", volume));
  }
  return volume;
}

Scene scene_of(const Case& setup) {
  struct Kept {
    std::string model;
    std::optional<Scene> scene;
  };
  // Never destroyed: when the process ends, the device's driver may have gone already.
  static auto* const kept = new Kept;  // NOLINT(*-avoid-non-const-global-variables)
  const std::string name = setup.text("model");
  if (!kept->scene || kept->model != name || kept->scene->device().info().id != setup.device().id) {
    kept->model = name;
    return kept->scene.emplace(named_model(name), setup.stream().device());
  }
  return *kept->scene;
}

void require_closed(const Model& model, std::int32_t volume) {
  if (const std::size_t edges = model.measure(volume).open_edges; edges != 0) {
    throw Unsupported(
        fmt::format("volume {} has {} open edges, so no answer can be checked", volume, edges));
  }
}

}  // namespace peakline::suite
