#include "runtime/cpu/control_group.hpp"

#include <algorithm>
#include <string>

#include "support/files.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

namespace fs = std::filesystem;

/// The folders of the process's group for `controller`, and of every group around it.
std::vector<fs::path> folders_for(const fs::path& root, std::string_view controller) {
  std::vector<fs::path> folders;
  const std::string memberships = read_trimmed(root / "proc/self/cgroup");
  for (const std::string_view line : split(memberships, '\n')) {
    const std::vector<std::string_view> fields = split(line, ':');
    if (fields.size() < 3) {
      continue;
    }
    const bool unified = fields[1].empty();
    if (!unified && std::ranges::count(split(fields[1], ','), controller) == 0) {
      continue;
    }
    fs::path folder = root / "sys/fs/cgroup" / fields[1];
    folders.push_back(folder);
    for (const fs::path& part :
         fs::path(line.substr(fields[0].size() + fields[1].size() + 2)).relative_path()) {
      folders.push_back(folder /= part);
    }
  }
  return folders;
}

template <class T, class Read>
std::optional<T> least_of(const std::vector<fs::path>& folders, Read read) {
  std::optional<T> least;
  for (const fs::path& folder : folders) {
    if (const std::optional<T> value = read(folder)) {
      least = std::min(*value, least.value_or(*value));
    }
  }
  return least;
}

std::optional<double> cpu_quota_of(const fs::path& folder) {
  std::string both = read_trimmed(folder / "cpu.max");
  if (both.empty()) {
    both = read_trimmed(folder / "cpu.cfs_quota_us") + ' ' +
           read_trimmed(folder / "cpu.cfs_period_us");
  }
  const std::vector<std::string_view> fields = split(both, ' ');
  const double quota = parse_number<double>(fields.front()).value_or(0);
  const double period = parse_number<double>(fields.back()).value_or(0);
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

std::optional<std::size_t> either_size(const fs::path& version2, const fs::path& version1) {
  const auto size = parse_number<std::size_t>(read_trimmed(version2));
  return size ? size : parse_number<std::size_t>(read_trimmed(version1));
}

std::optional<std::size_t> memory_limit_of(const fs::path& folder) {
  return either_size(folder / "memory.max", folder / "memory.limit_in_bytes");
}

std::optional<std::size_t> memory_left_of(const fs::path& folder) {
  const std::optional<std::size_t> limit = memory_limit_of(folder);
  if (!limit) {
    return std::nullopt;
  }
  std::size_t used =
      either_size(folder / "memory.current", folder / "memory.usage_in_bytes").value_or(0);
  const std::string statistics = read_trimmed(folder / "memory.stat");
  for (const char* page_cache : {"active_file", "inactive_file"}) {
    used -=
        std::min(used, parse_number<std::size_t>(find_field(statistics, page_cache)).value_or(0));
  }
  return *limit - std::min(*limit, used);
}

}  // namespace

ControlGroup::ControlGroup(const fs::path& root)
    : cpu_folders_(folders_for(root, "cpu")), memory_folders_(folders_for(root, "memory")) {}

std::optional<double> ControlGroup::cpu_quota() const {
  return least_of<double>(cpu_folders_, cpu_quota_of);
}

long long ControlGroup::times_throttled() const {
  long long times = 0;
  for (const fs::path& folder : cpu_folders_) {
    times += parse_number<long long>(find_field(read_trimmed(folder / "cpu.stat"), "nr_throttled"))
                 .value_or(0);
  }
  return times;
}

std::optional<std::size_t> ControlGroup::memory_limit() const {
  return least_of<std::size_t>(memory_folders_, memory_limit_of);
}

std::optional<std::size_t> ControlGroup::memory_left() const {
  return least_of<std::size_t>(memory_folders_, memory_left_of);
}

}  // namespace peakline::detail
