// Finding and opening the store.

#include "results/store/store.hpp"

#include <fmt/format.h>

#include <peakline/error.hpp>

#include "results/store/schema.hpp"
#include "support/data_folder.hpp"

namespace peakline::detail {
namespace {

namespace fs = std::filesystem;

/// Whether there is anything to read yet.
bool has_content(const fs::path& path) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (status.type() == fs::file_type::not_found) {
    return false;
  }
  if (failure) {
    throw Error(fmt::format("the store '{}' cannot be used: {}", path.string(), failure.message()));
  }
  // SQLite would take a file of one byte for an empty one, and write over it.
  const auto size = fs::file_size(path, failure);
  if (failure || size == 1) {
    throw Error(fmt::format("the store '{}' is {}; name another with --store", path.string(),
                            fs::is_directory(status) ? "a folder" : "some other kind of file"));
  }
  return size != 0;
}

std::unique_ptr<Database> open_store(const std::string& file, const fs::path& shown) {
  auto database = std::make_unique<Database>(file, shown);
  migrate(*database, schema_steps());
  return database;
}

}  // namespace

Store::Store(const std::string& named)
    : path_(named.empty() ? path_in_environment("PEAKLINE_STORE") : fs::path(named)),
      is_default_(path_.empty()) {
  if (is_default_) {
    path_ = data_folder() / "peakline/store.db";
  }
}

Store::~Store() = default;

const Database& Store::for_reading() const {
  if (!database_) {
    // An absolute path cannot be taken for one of SQLite's special names.
    database_ = open_store(has_content(path_) ? fs::absolute(path_).string() : ":memory:", path_);
  }
  return *database_;
}

const Database& Store::for_writing() {
  if (!is_open_for_writing_) {
    const fs::path file = fs::absolute(path_);
    std::error_code failure;
    if (!has_content(path_) && !fs::create_directories(file.parent_path(), failure) && failure) {
      throw Error(
          fmt::format("the store '{}' cannot be made: {}", path_.string(), failure.message()));
    }
    database_ = open_store(file, path_);
    // A write-ahead log needs memory that all writers share, which hosts on NFS do not have.
    database_->execute("PRAGMA journal_mode = DELETE; PRAGMA synchronous = EXTRA");
    is_open_for_writing_ = true;
  }
  return *database_;
}

void Store::require_writable() {
  const Database& database = for_writing();
  const Transaction never_committed(database, Access::write);
  database.execute("PRAGMA user_version = 0");
}

}  // namespace peakline::detail
