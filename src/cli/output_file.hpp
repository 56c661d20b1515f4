#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "cli/console.hpp"
#include "support/pinned.hpp"

namespace peakline::detail {

[[nodiscard]] bool is_standard_output(std::string_view path);

/// Throws InvalidArgument, so that no work is spent on a file that could not be written.
void require_writable(const std::string& path);

/// Throws InvalidArgument if writing `output` would destroy `input`.
void require_distinct(const std::string& output, const std::string& input);

/// A file that is written piece by piece, and takes the place of an old one only when it is
/// finished. Standard output, a pipe or a device gets each piece at once. Failures throw Error.
class OutputFile : Pinned {
 public:
  OutputFile(std::string path, const Console& console);
  ~OutputFile();

  void write(std::string_view bytes) const;
  void finish();

 private:
  enum class Route : std::uint8_t { console, direct, unnamed_draft, named_draft, copied_draft };

  void open_draft();
  void require(bool succeeded) const;

  std::string path_;
  const Console* console_;
  std::filesystem::path target_;  ///< where the path's links lead
  std::filesystem::path draft_;
  Route route_ = Route::console;
  int descriptor_ = -1;
};

}  // namespace peakline::detail
