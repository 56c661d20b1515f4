// Fills a store with a million results, and times the commands that read it.

#include <fmt/format.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <initializer_list>

#include "results/simulated_runs.hpp"
#include "results/store/store.hpp"

namespace peakline::test {
namespace {

constexpr std::size_t stored_runs = 1000;
constexpr std::size_t results_of_a_run = 1000;

void fill(detail::Store& store) {
  SimulatedMachine machine{.cases = results_of_a_run};
  while (store.size() < stored_runs) {
    std::vector<detail::Run> batch(50);
    for (detail::Run& run : batch) {
      run = machine.run();
    }
    store.add(batch);
  }
}

/// The median of five, from the start of the process to its end.
double seconds_of_command(const std::string& command) {
  std::vector<double> times;
  while (times.size() < 5) {
    const auto start = std::chrono::steady_clock::now();
    // NOLINTNEXTLINE(bugprone-command-processor): as a user would
    const int status = WEXITSTATUS(std::system((command + " >/dev/null 2>&1").c_str()));
    times.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    if (status > 1) {
      throw std::runtime_error("this failed: " + command);
    }
  }
  return detail::median(times);
}

void time_commands(const std::string& path) {
  detail::Store store(path);
  if (store.size() != 0 &&
      store.benchmarks().size() * SimulatedMachine::cases_of_a_benchmark != results_of_a_run) {
    throw std::runtime_error("that store holds other runs; name a new file");
  }
  fill(store);
  fmt::print("{} runs of {} results, {} MB\n", store.size(), results_of_a_run,
             std::filesystem::file_size(path) / 1'000'000);
  const auto program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("peakline");
  for (const char* arguments : {"runs", "runs --json -", "history b7", "history b7 --last 1000",
                                "history '*'", "compare last~1 last", "compare 1 last --json -"}) {
    const auto command = fmt::format("'{}' {} --store '{}'", program.string(), arguments, path);
    fmt::print("{:6.3f} s  peakline {}\n", seconds_of_command(command), arguments);
  }
}

}  // namespace
}  // namespace peakline::test

int main(int argc, char** argv) {
  try {
    if (argc != 2) {
      throw std::runtime_error("name the store to fill, such as /tmp/million.db");
    }
    peakline::test::time_commands(argv[1]);
    return EXIT_SUCCESS;
  } catch (const std::exception& failure) {
    static_cast<void>(
        std::fprintf(stderr, "store_benchmark: %s\n", failure.what()));  // NOLINT(*-use-std-print)
    return EXIT_FAILURE;
  }
}
