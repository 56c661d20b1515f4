#include <filesystem>
#include <peakline/buffer.hpp>
#include <peakline/copy.hpp>
#include <peakline/cpu.hpp>
#include <thread>

#include "harness/timers/timer.hpp"
#include "support/files.hpp"

namespace peakline::detail {
namespace {

std::size_t running_threads() {
  std::size_t running = 0;
  std::error_code unreadable;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", unreadable)) {
    const std::string status = read_trimmed(task.path() / "stat");
    const std::size_t name_end = status.rfind(')');  // the state follows the thread's name
    if (name_end != std::string::npos && status.substr(name_end).starts_with(") R")) {
      ++running;
    }
  }
  return running;
}

class CpuTimer final : public Timer {
 public:
  explicit CpuTimer(const Device& device) : filler_(device, flush_bytes(device.info())) {
    Stream stream(device);
    fill_bytes(stream, filler_, 0);
  }

  void flush_cache(Stream& /*stream*/, Lines lines) override {
    constexpr std::size_t line = 64;
    volatile char* const filler = filler_.data();
    cpu::parallel_for(filler_.size() / line, [&](std::size_t first, std::size_t last) {
      for (std::size_t index = first; index < last; ++index) {
        const char held = filler[index * line];
        if (lines == Lines::dirty) {
          filler[index * line] = held;
        }
      }
    });
  }

  /// Thread pools spin for a while after their work. One that still does would take cores from
  /// another library's, and give its own a head start.
  void settle(Stream& /*stream*/) override {
    constexpr double longest_wait = 0.05;
    const Clock::time_point start = Clock::now();
    while (running_threads() > 1 && seconds_since(start) < longest_wait) {
      std::this_thread::yield();
    }
  }

  Timing time(Stream& stream, const std::function<void(Stream&)>& call, Hold /*hold*/) override {
    const Clock::time_point start = Clock::now();
    call(stream);
    const double seconds = seconds_since(start);
    return {.device_seconds = seconds, .wall_seconds = seconds, .hold_expired = false};
  }

 private:
  Buffer<char> filler_;
};

}  // namespace

std::unique_ptr<Timer> make_cpu_timer(const Device& device) {
  return std::make_unique<CpuTimer>(device);
}

}  // namespace peakline::detail
