#include <exception>
#include <string_view>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "harness/interrupt.hpp"
#include "harness/workers/process.hpp"
#include "harness/workers/worker.hpp"

namespace peakline::detail {
namespace {

void add_every_command(Command program) {
  add_benchmark_commands(program);
  add_store_commands(program);
  add_report_command(program);
  add_exchange_commands(program);
  add_geometry_commands(program);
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
    return run_command_line(argc, argv, add_every_command, console);
  } catch (const Interrupted& interruption) {
    constexpr int by_signal = 128;  // as a shell reports it
    return by_signal + interruption.signal;
  } catch (const std::exception& error) {
    console.notice(error.what());
    return exit_bad_usage;
  }
}
