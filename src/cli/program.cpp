#include "cli/program.hpp"

#include <exception>
#include <filesystem>
#include <string_view>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "harness/interrupt.hpp"
#include "harness/modules.hpp"
#include "harness/workers/process.hpp"
#include "harness/workers/worker.hpp"

namespace peakline::detail {
namespace {

void add_measuring_commands(Command program) {
  add_benchmark_commands(program);
  add_store_commands(program);
  add_report_command(program);
  add_exchange_commands(program);
}

void add_every_command(Command program) {
  add_measuring_commands(program);
  add_geometry_commands(program);
}

int run_program(int argc, char** argv, const Program& program) {
  if (argc == 3 && std::string_view(argv[1]) == worker_command) {
    return worker_main(argv[2]);
  }
  Console console;
  try {
    return parse_command_line({argv + 1, argv + argc}, program)(console);
  } catch (const Interrupted& interruption) {
    constexpr int by_signal = 128;  // as a shell reports it
    return by_signal + interruption.signal;
  } catch (const std::exception& error) {
    console.warn(error.what());
    return exit_bad_usage;
  }
}

}  // namespace

Program peakline_program() {
  return {.name = "peakline",
          .summary = "How close to the device's limit does this code run, and is anything faster?",
          .declare = add_every_command,
          .default_command = {}};
}

int peakline_main(int argc, char** argv) { return run_program(argc, argv, peakline_program()); }

int benchmark_main(int argc, char** argv, void (*register_in)(Registry&), int (*interface)()) {
  use_linked_module({.register_in = register_in, .interface = interface});
  return run_program(
      argc, argv,
      {.name = std::filesystem::path(argv[0]).filename(),
       .summary = "Peakline benchmarks. The default command is run; see `run --help`.",
       .declare = add_measuring_commands,
       .default_command = "run"});
}

}  // namespace peakline::detail
