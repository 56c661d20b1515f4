#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "results/record.hpp"
#include "support/pinned.hpp"

namespace peakline::test {

class TemporaryFolder : detail::Pinned {
 public:
  TemporaryFolder();
  ~TemporaryFolder();

  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const {
    return path_ / name;
  }

  /// Makes the folders on the way too.
  void write(const std::filesystem::path& name, const std::string& content) const;

 private:
  std::filesystem::path path_;
};

struct Outcome {
  int status = 0;
  std::string output;
  std::string errors;

  [[nodiscard]] nlohmann::ordered_json json() const;

  /// Of a run with `--json -`.
  [[nodiscard]] std::vector<detail::Result> results() const;
};

/// Runs `PREFIX peakline ARGUMENTS` in the shell, with the program that lies beside the tests.
/// It sees a CPU with 2 MiB of cache, unless the prefix is `env -u HWLOC_SYNTHETIC`.
[[nodiscard]] Outcome run_program(const std::string& arguments, const std::string& prefix = "");

/// One sample of each case that `peakline run ARGUMENTS` has on the device. It must exit with 0.
[[nodiscard]] std::vector<detail::Result> results_of_run(const std::string& arguments,
                                                         const char* device);

/// The same for any program, by its absolute path or one from the tests' own folder.
[[nodiscard]] Outcome run_other_program(const std::filesystem::path& program,
                                        const std::string& arguments,
                                        const std::string& prefix = "");

/// A path from the top of the build folder or the bundle.
[[nodiscard]] std::filesystem::path built_file(const std::string& name);

/// "--load PATH" for a built module.
[[nodiscard]] std::string load(const std::string& module);

}  // namespace peakline::test
