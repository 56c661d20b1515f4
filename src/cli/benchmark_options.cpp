#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <peakline/error.hpp>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

double seconds_in(const std::string& text) {
  const std::map<std::string, double> units{{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
  const std::size_t end = std::min(text.size(), text.find_first_not_of("0123456789."));
  const auto unit = units.find(std::string(trim(text.substr(end))));
  const double seconds = unit == units.end()
                             ? 0
                             : unit->second * parse_number<double>(text.substr(0, end)).value_or(0);
  constexpr double longest = 30 * 24 * 3600;
  if (seconds <= 0 || seconds > longest) {
    throw InvalidArgument(
        fmt::format("--duration: '{}' is not a time such as 90, 10m or 2h, up to 720h", text));
  }
  return seconds;
}

void add_benchmark_choice(Command command, std::vector<std::string>& patterns,
                          std::vector<std::string>& modules) {
  command.texts("patterns", patterns, "PATTERN",
                "Benchmark names or globs, such as 'peak.*'; none means all");
  command.texts("--load", modules, "MODULE", "Load your own benchmarks from a shared library");
}

void add_case_choice(Command run, RunOptions& options) {
  Selection& selection = options.selection;
  add_benchmark_choice(run, selection.patterns, options.modules);
  run.texts("-d,--device", options.devices, "ID",
            "cpu, cuda:N, opencl:N or vulkan:N; the default is every device");
  run.texts("-a,--axis", selection.axes, "NAME=VALUES",
            "Such as type=i32,f64 or 'elements[pow2]=[16:28:4]'");
  run.texts("--impl", selection.implementations, "NAME", "Run only this implementation");
  const Option quick = run.flag(
      "--quick", [&] { selection.effort = Effort::quick; }, "One case a benchmark, briefly");
  run.flag("--full", [&] { selection.effort = Effort::full; }, "Every sweep").excludes(quick);
}

void add_mode(Command run, Method& method) {
  run.text(
         "--mode",
         [&](const std::string& mode) { method.mode = mode == "warm" ? Mode::warm : Mode::cold; },
         "MODE", "cold (the default): one call on a flushed cache; warm: batches of calls")
      .one_of({"cold", "warm"});
}

void add_method(Command run, RunOptions& options) {
  Method& method = options.method;
  add_mode(run, method);
  const Option samples =
      run.number("--samples", method.samples, 1, 1'000'000, "N", "Take exactly N samples");
  run.number("--max-time", method.max_seconds, 0.001, 1e6, "SECONDS",
             "Sample a case for at most this long")
      .excludes(samples);
  const auto choose_energy = [&](const std::string& cases) {
    const Energy some = cases == "all" ? Energy::all : Energy::largest;
    method.energy = cases == "none" ? Energy::none : some;
  };
  run.text("--energy", choose_energy, "CASES",
           "Measure the energy of each benchmark's largest case (the default), all, or none")
      .one_of({"largest", "all", "none"});
  const Option repeat =
      run.number("--repeat", options.repeats, 1, 1000, "N", "Measure in N fresh processes");
  const Option timeout = run.number("--timeout", options.timeout, 0.001, 1e6, "SECONDS",
                                    "Fail a step that takes longer as hung (default 120)");
  const Option duration =
      run.text(
             "--duration", [&](const std::string& text) { options.duration = seconds_in(text); },
             "TIME", "Load all the devices at once for this long, such as 90, 10m or 2h")
          .excludes(repeat)
          .excludes(samples);
  run.flag("--in-process", options.in_process, "Start no workers: for profilers and debuggers")
      .excludes(repeat)
      .excludes(timeout)
      .excludes(duration);
}

void add_acceptance(Command run, RunOptions& options) {
  run.text("--expect", options.expect, "RUN",
           "Pass or fail each device against this run, such as reference:h100-cuda");
  run.percent("--tolerance", options.tolerance, 99,
              "How much slower than --expect, or than its like, a device may be (default 10%)");
  run.text("--cluster", options.cluster, "HOW",
           "Under mpirun or srun: auto, files (use no MPI), or off (each rank runs by itself)")
      .one_of({"auto", "files", "off"});
  run.text("--spool", options.spool, "FOLDER",
           "Where ranks keep their own results (default peakline-spool)");
}

void add_run(Command run) {
  RunOptions& options = run.calls(run_command);
  add_case_choice(run, options);
  add_method(run, options);
  add_acceptance(run, options);
  run.text("--label", options.label, "TEXT", "A name for the run");
  run.json(options.json);
  run.output("--csv", options.csv, "CSV");
  run.output("--md", options.markdown, "Markdown");
  run.store(options.store);
  run.flag("--no-store", options.no_store, "Keep the run nowhere but in the files named here");
}

void add_tune(Command tune) {
  TuneOptions& options = tune.calls(tune_command);
  add_case_choice(tune, options.run);
  add_mode(tune, options.run.method);
  tune.number("--max-time", options.run.method.max_seconds, 0.001, 1e6, "SECONDS",
              "Sample each round of a case for at most this long");
  tune.number("--timeout", options.run.timeout, 0.001, 1e6, "SECONDS",
              "Reject a shape that takes longer as hung (default 120)");
  tune.json(options.run.json);
  tune.flag("--no-save", options.no_save, "Only print the best shapes");
}

}  // namespace

void add_benchmark_commands(Command program) {
  const Command devices =
      program.add_command("devices", "List the devices, and say why a back end has none");
  devices.json(devices.calls(devices_command).json);

  const Command list =
      program.add_command("list", "List the benchmarks, their axes and implementations");
  ListOptions& options = list.calls(list_command);
  add_benchmark_choice(list, options.patterns, options.modules);
  list.json(options.json);

  add_run(program.add_command("run", "Check and time benchmarks beside their peers"));
  add_tune(program.add_command("tune", "Find and save the fastest launch shapes for a device"));
}

}  // namespace peakline::detail
