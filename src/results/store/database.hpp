#pragma once

// SQLite, with failures as exceptions that name the file and the way out.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "support/pinned.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace peakline::detail {

class Database : Pinned {
 public:
  /// Opens `file`, which may be ":memory:". Messages speak of `shown`.
  Database(const std::string& file, std::filesystem::path shown);

  void execute(const char* statements) const;

  /// Throws Error unless `code` is one of SQLite's successes.
  void require(int code) const;
  [[noreturn]] void refuse(std::string_view reason) const;

  [[nodiscard]] sqlite3* handle() const { return handle_.get(); }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
 public:
  Statement(const Database& database, std::string_view sql);

  /// Starts afresh with these parameters.
  template <class... Values>
  Statement& with(const Values&... values) {
    reset();
    int index = 0;  // NOLINT(misc-const-correctness): it could be const only with no values
    (bind(++index, values), ...);
    return *this;
  }

  /// Moves to the next row, if there is one.
  [[nodiscard]] bool next();
  void run();

  /// The first column of the only row, or 0 if there is no row.
  [[nodiscard]] std::int64_t only_integer();

  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] double real(int column) const;
  [[nodiscard]] std::string text(int column) const;

 private:
  void reset();
  void bind(int index, std::int64_t value);
  void bind(int index, double value);
  void bind(int index, std::string_view value);

  const Database* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

enum class Access : std::uint8_t { read, write };

/// Rolls back unless committed. A writer takes its lock at once, since one that waited until its
/// first write could deadlock with another.
class Transaction : Pinned {
 public:
  Transaction(const Database& database, Access access);
  ~Transaction();

  void commit() const;

 private:
  const Database* database_;
};

}  // namespace peakline::detail
