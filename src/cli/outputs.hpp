#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "cli/console.hpp"

namespace peakline::detail {

/// The files that a command writes when it is done. The path `-` is standard output.
class Outputs {
 public:
  /// No output may replace `store`.
  explicit Outputs(Console& console, std::string store = {})
      : console_(&console), store_(std::move(store)) {}

  /// Does nothing for an empty path. Throws InvalidArgument now, before any work is spent, if the
  /// file could not be written.
  void add(std::string path, std::function<std::string()> content);

  /// Tries every file, and then throws Error if any failed. An old file is replaced only by a
  /// complete new one.
  void write() const;

 private:
  struct Output {
    std::string path;
    std::function<std::string()> content;
  };

  Console* console_;
  std::string store_;
  std::vector<Output> outputs_;
};

}  // namespace peakline::detail
