// Implementations that go wrong in every way that the harness must survive.

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <peakline/benchmark.hpp>
#include <thread>

namespace peakline::test {
namespace {

/// Whatever handlers a sanitizer has installed, the process dies by the signal.
void crash() {
  static_cast<void>(std::signal(SIGSEGV, SIG_DFL));
  static_cast<void>(std::raise(SIGSEGV));
}

/// On one CPU, the calling thread has to wait for the other.
void spin_beside_another_thread() {
  const auto spin = [end = std::chrono::steady_clock::now() + std::chrono::milliseconds(30)] {
    while (std::chrono::steady_clock::now() < end) {
    }
  };
  const std::jthread other(spin);
  spin();
}

struct Counting {
  std::string fault;
  Span<int> output;

  explicit Counting(Case& setup) : fault(setup.text("fault")), output(setup.output<int>(100)) {
    if (fault == "crash_in_set_up") {
      crash();
    }
    if (fault == "too_large") {
      static_cast<void>(setup.scratch<char>(std::size_t{1} << 50U));
    }
  }

  [[nodiscard]] static Work work() { return {.amount = 100}; }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    return check_each(stream, output, [](std::size_t index) { return index; });
  }
};

void count(Counting& job, Stream& /*stream*/) {
  for (int index = 0; index < 100; ++index) {
    job.output.data()[index] = index;
  }
}

void count_badly(Counting& job, Stream& stream) {
  if (job.fault == "idle") {
    return;
  }
  count(job, stream);
  if (job.fault == "wrong") {
    job.output.data()[42] = 7;
  } else if (job.fault == "crash") {
    crash();
  } else if (job.fault == "kill") {
    kill(getpid(), SIGKILL);
  } else if (job.fault == "crowd") {
    spin_beside_another_thread();
  } else if (job.fault == "exit") {
    _exit(0);
  } else if (job.fault == "throw") {
    throw std::runtime_error("planted exception");
  } else if (job.fault == "device_error") {
    throw DeviceError("planted fault");
  } else if (job.fault == "unsupported") {
    throw Unsupported("planted lack");
  } else if (job.fault == "print") {
    static_cast<void>(std::puts("planted chatter"));
  } else if (job.fault == "interrupt") {
    kill(getppid(), SIGINT);
  }
  while (job.fault == "hang" || job.fault == "interrupt") {
    pause();
  }
}

}  // namespace
}  // namespace peakline::test

void peakline_register(peakline::Registry& registry) {
  using peakline::test::Counting;
  registry.benchmark<Counting>("faults").axis(peakline::Axis::strings("fault", {"none"}));
  registry.implement<Counting>({.name = "sound"}, peakline::test::count);
  registry.implement<Counting>({.name = "faulty"}, peakline::test::count_badly);
  registry.implement<Counting>({.name = "faulty_peer", .role = peakline::Role::peer},
                               peakline::test::count_badly);
}
