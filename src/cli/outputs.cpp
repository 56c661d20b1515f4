#include "cli/outputs.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <peakline/error.hpp>

#include "support/files.hpp"

namespace peakline::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view standard_output = "-";

std::string cannot_write(const std::string& path, int error) {
  return fmt::format("cannot write '{}': {}", path, std::strerror(error));
}

fs::path folder_of(const std::string& path) { return fs::absolute(path).parent_path(); }

void require_writable(const std::string& path) {
  std::error_code unknown;
  if (fs::is_directory(path, unknown)) {
    throw InvalidArgument(cannot_write(path, EISDIR));
  }
  if (access(path.c_str(), W_OK) != 0 &&
      (errno != ENOENT || access(folder_of(path).c_str(), W_OK | X_OK) != 0)) {
    throw InvalidArgument(cannot_write(path, errno));
  }
}

bool write_directly(const std::string& path, std::string_view content) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) {
    return false;
  }
  const bool written = write_all(file, content);
  return close(file) == 0 && written;
}

bool write_file(const std::string& path, std::string_view content) {
  std::error_code unknown;
  const fs::file_status old = fs::symlink_status(path, unknown);
  // A pipe, a device or a link is written through, never replaced.
  if (!fs::is_regular_file(old) || access(folder_of(path).c_str(), W_OK) != 0) {
    return write_directly(path, content);
  }
  const std::string partial = folder_of(path) / fmt::format(".peakline-{}.partial", getpid());
  if (write_directly(partial, content)) {
    fs::permissions(partial, old.permissions(), unknown);
    if (rename(partial.c_str(), path.c_str()) == 0) {
      return true;
    }
  }
  const int error = errno;
  unlink(partial.c_str());
  errno = error;
  return false;
}

}  // namespace

void Outputs::add(std::string path, std::function<std::string()> content) {
  if (path.empty()) {
    return;
  }
  // Descriptor 1 no longer leads where this name would.
  path = path == "/dev/stdout" ? std::string(standard_output) : path;
  if (std::ranges::count(outputs_, path, &Output::path) != 0) {
    throw InvalidArgument(fmt::format("two outputs go to '{}'; give each its own file", path));
  }
  if (path == standard_output) {
    console_->reserve_output_for_document();
  } else {
    require_writable(path);
  }
  outputs_.push_back({.path = std::move(path), .content = std::move(content)});
}

void Outputs::write() const {
  std::string failures;
  for (const auto& [path, content] : outputs_) {
    const std::string text = content();
    if (!(path == standard_output ? console_->print_document(text) : write_file(path, text))) {
      failures += (failures.empty() ? "" : "; ") + cannot_write(path, errno);
    }
  }
  if (!failures.empty()) {
    throw Error(failures);
  }
}

}  // namespace peakline::detail
