#include "results/store/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <cstring>
#include <peakline/error.hpp>
#include <utility>

namespace peakline::detail {
namespace {

constexpr int lock_patience_seconds = 60;

std::string explain_failure(sqlite3* handle, int code) {
  const int system_error = sqlite3_system_errno(handle);
  switch (code) {
    case SQLITE_BUSY:
      return fmt::format("has been locked by another process for {} s", lock_patience_seconds);
    case SQLITE_FULL: return "cannot be written: the disk is full";
    case SQLITE_READONLY: return "cannot be written: it or its folder is read-only";
    case SQLITE_NOTADB: return "is some other kind of file; name another with --store";
    case SQLITE_CORRUPT: return "is damaged; `sqlite3 FILE .recover` can save what is left";
    default:
      return fmt::format("cannot be used: {}",
                         (code == SQLITE_CANTOPEN || code == SQLITE_IOERR) && system_error != 0
                             ? std::strerror(system_error)
                             : sqlite3_errmsg(handle));
  }
}

}  // namespace

Database::Database(const std::string& file, std::filesystem::path shown)
    : path_(std::move(shown)), handle_(nullptr, sqlite3_close) {
  // Even a reader asks to write: it may have to roll back what a killed writer left.
  sqlite3* opened = nullptr;
  const int code =
      sqlite3_open_v2(file.c_str(), &opened,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  require(code);
  require(sqlite3_busy_timeout(opened, lock_patience_seconds * 1000));
}

void Database::execute(const char* statements) const {
  require(sqlite3_exec(handle(), statements, nullptr, nullptr, nullptr));
}

void Database::require(int code) const {
  if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE) {
    refuse(explain_failure(handle(), code));
  }
}

void Database::refuse(std::string_view reason) const {
  throw Error(fmt::format("the store '{}' {}", path_.string(), reason));
}

Statement::Statement(const Database& database, std::string_view sql)
    : database_(&database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  database.require(sqlite3_prepare_v2(database.handle(), sql.data(), static_cast<int>(sql.size()),
                                      &prepared, nullptr));
  handle_.reset(prepared);
}

bool Statement::next() {
  const int code = sqlite3_step(handle_.get());
  database_->require(code);
  return code == SQLITE_ROW;
}

void Statement::run() {
  while (next()) {
  }
}

std::int64_t Statement::only_integer() {
  if (!next()) {
    return 0;
  }
  const std::int64_t value = integer(0);
  run();
  return value;
}

std::int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(handle_.get(), column);
}

double Statement::real(int column) const { return sqlite3_column_double(handle_.get(), column); }

std::string Statement::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
  const auto size = static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column));
  return bytes == nullptr ? std::string() : std::string(bytes, size);
}

void Statement::reset() { sqlite3_reset(handle_.get()); }

void Statement::bind(int index, std::int64_t value) {
  database_->require(sqlite3_bind_int64(handle_.get(), index, value));
}

void Statement::bind(int index, double value) {
  database_->require(sqlite3_bind_double(handle_.get(), index, value));
}

void Statement::bind(int index, std::string_view value) {
  // A null pointer would bind NULL.
  database_->require(sqlite3_bind_text64(handle_.get(), index, value.empty() ? "" : value.data(),
                                         value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

Transaction::Transaction(const Database& database, Access access) : database_(&database) {
  database.execute(access == Access::write ? "BEGIN IMMEDIATE" : "BEGIN");
}

Transaction::~Transaction() {
  if (sqlite3_get_autocommit(database_->handle()) == 0) {
    sqlite3_exec(database_->handle(), "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

void Transaction::commit() const { database_->execute("COMMIT"); }

}  // namespace peakline::detail
