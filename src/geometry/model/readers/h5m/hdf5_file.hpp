#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "support/pinned.hpp"

namespace peakline::detail {

/// An HDF5 file, open for reading. Faults throw InvalidArgument, naming the path in the file.
class Hdf5File : Pinned {
 public:
  explicit Hdf5File(const std::filesystem::path& file);
  ~Hdf5File();

  [[nodiscard]] bool has(const std::string& path) const;
  [[nodiscard]] std::vector<std::string> members(const std::string& group) const;
  [[nodiscard]] std::size_t rows(const std::string& table) const;
  [[nodiscard]] std::int64_t attribute(const std::string& path, const char* name) const;

  // Row after row. A row is `columns` numbers, or one array of as many.
  [[nodiscard]] std::vector<double> reals(const std::string& table, std::size_t columns) const;
  [[nodiscard]] std::vector<std::int64_t> integers(const std::string& table,
                                                   std::size_t columns) const;

  /// Rows of a fixed number of bytes, each cut at its first NUL.
  [[nodiscard]] std::vector<std::string> texts(const std::string& table) const;

 private:
  std::uintmax_t largest_table_;
  std::int64_t id_;
};

}  // namespace peakline::detail
