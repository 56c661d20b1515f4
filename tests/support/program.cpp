#include "support/program.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "results/formats/json.hpp"
#include "support/files.hpp"

namespace peakline::test {
namespace {

namespace fs = std::filesystem;

fs::path own_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

/// Lasts as long as the test process, and keeps every test from the user's own store.
fs::path private_store() {
  static const TemporaryFolder folder;
  return folder / "store.db";
}

/// The host's threads with a small cache, for hwloc. The program flushes the cache before every
/// sample, and sizes the peaks by it; on a server that would take most of the tests' time.
std::string small_machine() {
  return fmt::format("numa:1(memory=8GiB) l3:1(size=2MiB) l2:{}(size=512KiB) core:1 pu:1",
                     std::thread::hardware_concurrency());
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::temp_directory_path() / "peakline-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::runtime_error("cannot make " + pattern);
  }
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void TemporaryFolder::write(const fs::path& name, const std::string& content) const {
  fs::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name) << content;
}

nlohmann::ordered_json Outcome::json() const { return detail::Json::parse(output); }

std::vector<detail::Result> Outcome::results() const {
  return json().at("runs").at(0).at("results").get<std::vector<detail::Result>>();
}

Outcome run_program(const std::string& arguments, const std::string& prefix) {
  return run_other_program("peakline", arguments, prefix);
}

Outcome run_other_program(const fs::path& program, const std::string& arguments,
                          const std::string& prefix) {
  const TemporaryFolder folder;
  const std::string command = fmt::format(
      "export PEAKLINE_STORE='{}' HWLOC_SYNTHETIC='{}' HWLOC_THISSYSTEM=1; {} '{}' {} >'{}' 2>'{}'",
      private_store().string(), small_machine(), prefix, (own_folder() / program).string(),
      arguments, (folder / "output").string(), (folder / "errors").string());
  const int status =
      std::system(command.c_str());  // NOLINT(bugprone-command-processor): as a user would
  return {.status = WEXITSTATUS(status),
          .output = detail::read_trimmed(folder / "output"),
          .errors = detail::read_trimmed(folder / "errors")};
}

fs::path built_file(const std::string& name) {
  return (fs::exists(own_folder() / "lib") ? own_folder() : own_folder().parent_path()) / name;
}

std::string load(const std::string& module) {
  return fmt::format(" --load '{}' ", built_file(module).string());
}

std::vector<detail::Result> results_of_run(const std::string& arguments, const char* device) {
  const Outcome outcome =
      run_program(fmt::format("run {} -d {} --samples 1 --no-store --json -", arguments, device));
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  return outcome.results();
}

}  // namespace peakline::test
