#include "cli/model.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <peakline/model.hpp>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "results/formats/json.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

std::vector<Cell> to_row(const Model& model, std::int32_t volume) {
  const Measure measure = model.measure(volume);
  const bool leaks = measure.open_edges > 0;
  const std::string& material = model.material(volume);
  // Neither an open boundary nor the complement encloses anything.
  return {{volume == complement ? "complement" : std::to_string(volume)},
          {material.empty() ? "-" : single_line(material)},
          {std::to_string(measure.triangles)},
          {leaks || volume == complement ? "-" : fmt::format("{:.7g}", measure.volume)},
          {fmt::format("{:.7g}", measure.area)},
          leaks ? Cell{"LEAKS: " + counted(measure.open_edges, "open edge"), Tone::bad}
                : Cell{"closed", Tone::good}};
}

std::string model_text(const Model& model, const std::string& file, Colour colour) {
  const Mesh& mesh = model.mesh();
  Table table{{{"volume"},
               {"material"},
               {"triangles", Align::right},
               {"encloses", Align::right},
               {"area", Align::right},
               {"boundary"}},
              {}};
  for (const Volume& volume : mesh.volumes) {
    table.rows.push_back(to_row(model, volume.id));
  }
  table.rows.push_back(to_row(model, complement));
  return fmt::format(
      "{}  {}, {}, {}, hash {}\n{}", single_line(file), counted(mesh.volumes.size(), "volume"),
      counted(mesh.surfaces.size(), "surface"), counted(mesh.triangles.size(), "triangle"),
      model.hash(), render_text(table, colour));
}

Json volume_json(const Model& model, std::int32_t volume) {
  const Measure measure = model.measure(volume);
  const std::string& material = model.material(volume);
  return {{"id", volume},
          {"material", material.empty() ? Json() : Json(material)},
          {"triangles", measure.triangles},
          {"volume", measure.open_edges > 0 ? Json() : Json(measure.volume)},
          {"area", measure.area},
          {"open_edges", measure.open_edges}};
}

std::vector<std::int32_t> leaky_volumes(const Model& model) {
  std::vector<std::int32_t> leaky;
  for (const Volume& volume : model.mesh().volumes) {
    if (model.measure(volume.id).open_edges > 0) {
      leaky.push_back(volume.id);
    }
  }
  return leaky;
}

Json model_json(const Model& model, const std::string& file) {
  Json json{{"file", file},
            {"hash", model.hash()},
            {"surfaces", model.mesh().surfaces.size()},
            {"triangles", model.mesh().triangles.size()},
            {"volumes", Json::array()},
            {"complement", volume_json(model, complement)},
            {"leaky_volumes", leaky_volumes(model)}};
  for (const Volume& volume : model.mesh().volumes) {
    json["volumes"].push_back(volume_json(model, volume.id));
  }
  return json;
}

}  // namespace

int model_command(const ModelOptions& options, Console& console) {
  Json description;
  Outputs outputs(console);
  outputs.add(options.json, [&] { return to_document(description); });

  const Model model = Model::load(options.file);
  description = model_json(model, options.file);
  console.print(model_text(model, options.file, console.colour()));
  const std::vector<std::int32_t> leaky = leaky_volumes(model);
  for (const std::int32_t volume : leaky) {
    const std::string& material = model.material(volume);
    console.notice(fmt::format("volume {}{} leaks: rays can be lost at its {}", volume,
                               material.empty() ? "" : " (" + material + ")",
                               counted(model.measure(volume).open_edges, "open edge")));
  }
  outputs.write();
  return leaky.empty() ? exit_fine : exit_finding;
}

}  // namespace peakline::detail
