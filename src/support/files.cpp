#include "support/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <sstream>

#include "support/text.hpp"

namespace peakline::detail {

std::string read_trimmed(const std::filesystem::path& path) {
  const std::ifstream file(path);
  std::ostringstream content;
  content << file.rdbuf();
  return std::string(trim(content.view()));
}

std::optional<long long> read_integer(const std::filesystem::path& path) {
  return parse_number<long long>(read_trimmed(path));
}

std::string find_field(std::string_view text, std::string_view key) {
  for (const std::string_view line : split(text, '\n')) {
    if (!line.starts_with(key)) {
      continue;
    }
    const std::size_t value = line.find_first_not_of(":= \t", key.size());
    if (value != std::string_view::npos && value > key.size()) {
      return std::string(trim(line.substr(value)));
    }
  }
  return {};
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) {
      return false;
    }
    bytes.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
  }
  return true;
}

}  // namespace peakline::detail
