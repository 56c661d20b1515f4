#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <peakline/error.hpp>
#include <peakline/version.hpp>

#include "cli/commands.hpp"
#include "cli/model.hpp"
#include "harness/interrupt.hpp"
#include "harness/workers/process.hpp"
#include "harness/workers/worker.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

/// An option that may be given many times, with one value each time.
void add_repeatable(CLI::App& command, const char* names, std::vector<std::string>& values,
                    const char* value_name, const char* help) {
  command.add_option(names, values, help)->type_name(value_name)->allow_extra_args(false);
}

void add_file(CLI::App& command, const char* name, std::string& path, const std::string& format) {
  command.add_option(name, path, "Write " + format + " to FILE, or to standard output for -")
      ->type_name("FILE");
}

void add_benchmark_options(CLI::App& command, std::vector<std::string>& patterns,
                           std::vector<std::string>& modules) {
  command.add_option("patterns", patterns,
                     "Benchmark names or globs, such as 'peak.*'; none means all");
  add_repeatable(command, "--load", modules, "MODULE",
                 "Load your own benchmarks from a shared library");
}

CLI::App* add_run(CLI::App& app, RunOptions& options) {
  CLI::App& run = *app.add_subcommand("run", "Check and time benchmarks beside their peers");
  Selection& selection = options.selection;
  add_benchmark_options(run, selection.patterns, options.modules);
  add_repeatable(run, "-d,--device", options.devices, "ID",
                 "cpu, cuda:N or opencl:N; the default is every device");
  add_repeatable(run, "-a,--axis", selection.axes, "NAME=VALUES",
                 "Such as type=i32,f64 or 'elements[pow2]=[16:28:4]'");
  add_repeatable(run, "--impl", selection.implementations, "NAME", "Run only this implementation");
  CLI::Option* quick = run.add_flag_callback(
      "--quick", [&] { selection.effort = Effort::quick; }, "One case a benchmark, briefly");
  run.add_flag_callback(
         "--full", [&] { selection.effort = Effort::full; }, "Every sweep")
      ->excludes(quick);
  run.add_option_function<std::string>(
         "--mode",
         [&](const std::string& mode) {
           options.method.mode = mode == "warm" ? Mode::warm : Mode::cold;
         },
         "cold (the default): one call on a flushed cache; warm: batches of calls")
      ->check(CLI::IsMember({"cold", "warm"}));

  const auto add_number = [&](const char* name, auto& value, auto least, auto most,
                              const char* value_name, const char* help) {
    // CLI11's own range check lets NaN through.
    const auto refusal = [=](const std::string& text) {
      const auto number = parse_number<decltype(least)>(text);
      return number && *number >= least && *number <= most
                 ? ""
                 : fmt::format("'{}' is not a number from {} to {}", text, least, most);
    };
    return run.add_option(name, value, help)->check(refusal)->type_name(value_name);
  };
  CLI::Option* samples =
      add_number("--samples", options.method.samples, 1, 1'000'000, "N", "Take exactly N samples");
  add_number("--max-time", options.method.max_seconds, 0.001, 1e6, "SECONDS",
             "Sample a case for at most this long")
      ->excludes(samples);
  CLI::Option* repeat =
      add_number("--repeat", options.repeats, 1, 1000, "N", "Measure in N fresh processes");
  CLI::Option* timeout = add_number("--timeout", options.timeout, 0.001, 1e6, "SECONDS",
                                    "Fail a step that takes longer as hung (default 120)");
  run.add_flag("--in-process", options.in_process, "Start no workers: for profilers and debuggers")
      ->excludes(repeat)
      ->excludes(timeout);

  run.add_option("--label", options.label, "A name for the run");
  add_file(run, "--json", options.json, "JSON");
  add_file(run, "--csv", options.csv, "CSV");
  add_file(run, "--md", options.markdown, "Markdown");
  run.add_flag("--no-store")->description("Keep the run nowhere but in the files named here");
  return &run;
}

template <class Options>
void add_model_and_device(CLI::App& command, Options& options) {
  command.add_option("model", options.model, "A DAGMC .h5m, STL, OBJ or PLY file")->required();
  command.add_option("-d,--device", options.device, "cpu (the default), cuda:N or opencl:N")
      ->type_name("ID");
}

CLI::App* add_trace(CLI::App& app, TraceOptions& options) {
  CLI::App& trace = *app.add_subcommand("trace", "Answer ray queries from a CSV file");
  add_model_and_device(trace, options);
  trace.add_option("--rays", options.rays, "CSV of x,y,z,u,v,w and perhaps volume, or - for input")
      ->type_name("FILE")
      ->required();
  add_file(trace, "-o,--output", options.output, "CSV");
  return &trace;
}

CLI::App* add_render(CLI::App& app, RenderOptions& options) {
  CLI::App& render = *app.add_subcommand("render", "Draw a cut-away picture of a geometry");
  add_model_and_device(render, options);
  add_file(render, "-o,--output", options.output, "PNG");
  render.get_option("--output")->required();
  const auto add = [&](const char* name, std::string& value, const char* form, const char* help) {
    render.add_option(name, value, help)->type_name(form)->capture_default_str();
  };
  add("--size", options.size, "WxH", "In pixels");
  add("--view", options.view, "AZ,EL", "Degrees from +x towards +y, and above the horizon");
  add("--cut", options.cut, "PART", "The part to cut away: quarter, half, top or none");
  add("--highlight", options.highlight, "VOLUME", "An id or none; the default is the largest");
  add("--origin", options.origin, "X,Y,Z", "Where rays start; the default is in the highlight");
  add("--rays", options.rays, "N", "How many rays to draw");
  return &render;
}

/// CLI11 would list the words that it did not expect; this names the first, and its nearest match.
void refuse_unknown_words(const CLI::App& app) {
  const std::vector<std::string> unknown = app.remaining(true);
  if (unknown.empty()) {
    return;
  }
  const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
  std::vector<std::string> known;
  for (const CLI::App* subcommand : command.get_subcommands({})) {
    known.push_back(subcommand->get_name());
  }
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) {
      known.push_back("--" + name);
    }
  }
  const std::string nearest = suggestion(split(unknown.front(), '=').front(), known);
  throw InvalidArgument("'" + unknown.front() + "' is not understood" +
                        (nearest.empty() ? "; see --help" : nearest));
}

int run_command_line(int argc, char** argv, Console& console) {
  CLI::App app("How close to the device's limit does this code run, and is anything faster?",
               "peakline");
  app.set_version_flag("--version", "peakline " + std::string(version()));
  app.require_subcommand(0, 1);
  app.allow_extras();

  DevicesOptions devices_options;
  CLI::App* devices =
      app.add_subcommand("devices", "List the devices, and say why a back end has none");
  add_file(*devices, "--json", devices_options.json, "JSON");

  ListOptions list_options;
  CLI::App* list =
      app.add_subcommand("list", "List the benchmarks, their axes and implementations");
  add_benchmark_options(*list, list_options.patterns, list_options.modules);
  add_file(*list, "--json", list_options.json, "JSON");

  ModelOptions model_options;
  CLI::App* model = app.add_subcommand("model", "List a geometry's volumes, materials and leaks");
  model->add_option("file", model_options.file, "A DAGMC .h5m, STL, OBJ or PLY file")->required();
  add_file(*model, "--json", model_options.json, "JSON");
  TraceOptions trace_options;
  const CLI::App* trace = add_trace(app, trace_options);
  RenderOptions render_options;
  const CLI::App* render = add_render(app, render_options);

  RunOptions run_options;
  const CLI::App* run = add_run(app, run_options);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    console.print(text.str());
    return exit_fine;
  } catch (const CLI::ParseError& error) {
    throw InvalidArgument(std::string(error.what()) + "; see --help");
  }
  refuse_unknown_words(app);
  if (devices->parsed()) {
    return devices_command(devices_options, console);
  }
  if (list->parsed()) {
    return list_command(list_options, console);
  }
  if (model->parsed()) {
    return model_command(model_options, console);
  }
  if (trace->parsed()) {
    return trace_command(trace_options, console);
  }
  if (render->parsed()) {
    return render_command(render_options, console);
  }
  if (run->parsed()) {
    return run_command(run_options, console);
  }
  throw InvalidArgument("name a command, such as `peakline run`; see --help");
}

}  // namespace
}  // namespace peakline::detail

int main(int argc, char** argv) {
  using namespace peakline::detail;  // NOLINT(google-build-using-namespace)
  if (argc == 3 && std::string_view(argv[1]) == worker_command) {
    return worker_main(argv[2]);
  }
  Console console;
  try {
    return run_command_line(argc, argv, console);
  } catch (const Interrupted& interruption) {
    constexpr int by_signal = 128;  // as a shell reports it
    return by_signal + interruption.signal;
  } catch (const std::exception& error) {
    console.notice(error.what());
    return exit_bad_usage;
  }
}
