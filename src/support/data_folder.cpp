#include "support/data_folder.hpp"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

namespace peakline::detail {

std::filesystem::path path_in_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::filesystem::path data_folder() {
  if (std::filesystem::path folder = path_in_environment("XDG_DATA_HOME"); folder.is_absolute()) {
    return folder;
  }
  std::filesystem::path home = path_in_environment("HOME");
  if (const passwd* user = home.empty() ? getpwuid(getuid()) : nullptr) {
    home = user->pw_dir;
  }
  return home / ".local/share";
}

}  // namespace peakline::detail
