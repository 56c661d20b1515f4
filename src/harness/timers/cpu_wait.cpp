#include "harness/timers/cpu_wait.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "support/text.hpp"

namespace peakline::detail {
namespace {

/// Waking up counts as waiting too, but takes much less than this even on an idle machine.
constexpr long long shortest_wait_nanoseconds = 200'000;

/// The second of the file's three numbers.
long long nanoseconds_waited(int statistics) {
  std::array<char, 80> text{};
  const ssize_t length = pread(statistics, text.data(), text.size(), 0);
  const auto numbers = split({text.data(), length > 0 ? static_cast<std::size_t>(length) : 0}, ' ');
  return numbers.size() > 1 ? parse_number<long long>(numbers[1]).value_or(0) : 0;
}

}  // namespace

CpuWaitWatch::CpuWaitWatch(const DeviceInfo& device) {
  if (!device.is_cpu) {
    return;
  }
  std::error_code unreadable;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", unreadable)) {
    const int statistics = open((task.path() / "schedstat").c_str(), O_RDONLY | O_CLOEXEC);
    if (statistics >= 0) {
      threads_.push_back({.statistics = statistics});
    }
  }
}

CpuWaitWatch::~CpuWaitWatch() {
  for (const Thread& thread : threads_) {
    close(thread.statistics);
  }
}

void CpuWaitWatch::start() {
  for (Thread& thread : threads_) {
    thread.waited_at_start = nanoseconds_waited(thread.statistics);
  }
}

double CpuWaitWatch::seconds() const {
  long long total = 0;
  for (const Thread& thread : threads_) {
    const long long waited = nanoseconds_waited(thread.statistics) - thread.waited_at_start;
    total += waited >= shortest_wait_nanoseconds ? waited : 0;
  }
  return 1e-9 * static_cast<double>(total);
}

}  // namespace peakline::detail
