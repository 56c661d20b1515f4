#include "cli/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <peakline/error.hpp>
#include <utility>

#include "support/files.hpp"

namespace peakline::detail {
namespace {

namespace fs = std::filesystem;

constexpr int for_writing = O_WRONLY | O_CLOEXEC;
constexpr mode_t for_everyone = 0666;

std::string cannot_write(const std::string& path, int error) {
  return fmt::format("cannot write '{}': {}", path, std::strerror(error));
}

fs::path folder_of(const fs::path& path) { return fs::absolute(path).parent_path(); }

}  // namespace

// Descriptor 1 no longer leads where /dev/stdout would.
bool is_standard_output(std::string_view path) { return path == "-" || path == "/dev/stdout"; }

void require_writable(const std::string& path) {
  std::error_code unknown;
  if (path.empty() || fs::is_directory(path, unknown)) {
    throw InvalidArgument(cannot_write(path, path.empty() ? ENOENT : EISDIR));
  }
  if (access(path.c_str(), W_OK) != 0 &&
      (errno != ENOENT || access(folder_of(path).c_str(), W_OK | X_OK) != 0)) {
    throw InvalidArgument(cannot_write(path, errno));
  }
}

void require_distinct(const std::string& output, const std::string& input) {
  std::error_code unknown;
  if (fs::is_regular_file(output, unknown) && fs::equivalent(output, input, unknown)) {
    throw InvalidArgument(fmt::format("'{}' is an input too; write to another file", output));
  }
}

OutputFile::OutputFile(std::string path, const Console& console)
    : path_(std::move(path)), console_(&console) {
  if (is_standard_output(path_)) {
    return;
  }
  require_writable(path_);
  std::error_code unknown;
  target_ = fs::weakly_canonical(path_, unknown);
  const fs::file_status old = fs::symlink_status(target_, unknown);
  const bool names_a_descriptor = path_.starts_with("/dev/fd/") || path_ == "/dev/stderr";
  if (target_.empty() || names_a_descriptor || (fs::exists(old) && !fs::is_regular_file(old))) {
    route_ = Route::direct;
    descriptor_ = open(path_.c_str(), for_writing | O_CREAT | O_TRUNC, for_everyone);
  } else {
    open_draft();
  }
  require(descriptor_ >= 0);
}

void OutputFile::open_draft() {
  const fs::path folder = folder_of(target_);
  if (access(folder.c_str(), W_OK) != 0) {
    route_ = Route::copied_draft;
    std::string name = fs::temp_directory_path() / "peakline-XXXXXX";
    descriptor_ = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ >= 0) {
      unlink(name.c_str());
    }
    return;
  }
  // A draft with no name leaves nothing behind if the program is killed. NFS cannot make one.
  draft_ = folder / fmt::format(".peakline-{}.partial", getpid());
  route_ = Route::unnamed_draft;
  descriptor_ = open(folder.c_str(), for_writing | O_TMPFILE, for_everyone);
  if (descriptor_ < 0) {
    route_ = Route::named_draft;
    descriptor_ = open(draft_.c_str(), for_writing | O_CREAT | O_TRUNC, for_everyone);
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
  if (route_ == Route::named_draft) {
    unlink(draft_.c_str());
  }
}

void OutputFile::write(std::string_view bytes) const {
  require(route_ == Route::console ? console_->print_document(bytes)
                                   : write_all(descriptor_, bytes));
}

void OutputFile::finish() {
  if (route_ == Route::console) {
    return;
  }
  const std::string written = fmt::format("/proc/self/fd/{}", descriptor_);
  if (route_ == Route::copied_draft) {
    std::ofstream target(target_);
    require((target << std::ifstream(written).rdbuf()).flush().good());
  } else if (route_ == Route::unnamed_draft) {
    unlink(draft_.c_str());
    require(linkat(AT_FDCWD, written.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) == 0);
    route_ = Route::named_draft;
  }
  require(close(std::exchange(descriptor_, -1)) == 0);
  if (route_ == Route::named_draft) {
    std::error_code unknown;
    if (const fs::file_status old = fs::status(target_, unknown); fs::exists(old)) {
      fs::permissions(draft_, old.permissions(), unknown);
    }
    require(rename(draft_.c_str(), target_.c_str()) == 0);
  }
}

void OutputFile::require(bool succeeded) const {
  if (!succeeded) {
    throw Error(cannot_write(path_, errno));
  }
}

}  // namespace peakline::detail
