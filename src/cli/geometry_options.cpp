#include "cli/commands.hpp"
#include "cli/model.hpp"
#include "cli/options.hpp"

namespace peakline::detail {
namespace {

void add_model_file(Command command, const char* name, std::string& path) {
  command.text(name, path, "FILE", "A DAGMC .h5m, STL, OBJ or PLY file").required();
}

void add_model_and_device(Command command, std::string& model, std::string& device) {
  add_model_file(command, "model", model);
  command.text("-d,--device", device, "ID", "cpu (the default), cuda:N, opencl:N or vulkan:N");
}

void add_trace(Command trace) {
  TraceOptions& options = trace.calls(trace_command);
  add_model_and_device(trace, options.model, options.device);
  trace
      .text("--rays", options.rays, "FILE", "CSV of x,y,z,u,v,w and perhaps volume, or - for input")
      .required();
  trace.output("-o,--output", options.output, "CSV");
}

void add_render(Command render) {
  RenderOptions& options = render.calls(render_command);
  add_model_and_device(render, options.model, options.device);
  render.output("-o,--output", options.output, "PNG").required();
  const auto add = [&](const char* names, std::string& value, const char* form, const char* help) {
    render.text(names, value, form, help).shows_default();
  };
  add("--size", options.size, "WxH", "In pixels");
  add("--view", options.view, "AZ,EL", "Degrees from +x towards +y, and above the horizon");
  add("--cut", options.cut, "PART", "The part to cut away: quarter, half, top or none");
  add("--highlight", options.highlight, "VOLUME", "An id or none; the default is the largest");
  add("--origin", options.origin, "X,Y,Z", "Where rays start; the default is in the highlight");
  add("--rays", options.rays, "N", "How many rays to draw");
}

}  // namespace

void add_geometry_commands(Command program) {
  const Command model =
      program.add_command("model", "List a geometry's volumes, materials and leaks");
  ModelOptions& options = model.calls(model_command);
  add_model_file(model, "file", options.file);
  model.json(options.json);

  add_trace(program.add_command("trace", "Answer ray queries from a CSV file"));
  add_render(program.add_command("render", "Draw a cut-away picture of a geometry"));
}

}  // namespace peakline::detail
