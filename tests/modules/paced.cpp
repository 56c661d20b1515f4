// A job that sleeps, so that its speed is the same on any machine. The environment spoils it.

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <peakline/benchmark.hpp>
#include <thread>

namespace peakline::test {
namespace {

struct Paced {
  Case* notes;
  std::size_t items;
  Span<int> output;
  std::string fault;

  explicit Paced(Case& setup)
      : notes(&setup), items(setup.size("items")), output(setup.output<int>(1)) {
    const char* named = std::getenv("PACED_FAULT");
    // Faults spare the first case, so that there are results to keep.
    fault = named != nullptr && items > 100 ? named : "";
    if (fault == "late") {
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
    }
    if (fault == "kill_rank" || fault == "hang_rank") {
      kill(getppid(), fault == "kill_rank" ? SIGKILL : SIGSTOP);
    }
    setup.counter("set_up_at", now());
  }

  static double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }

  [[nodiscard]] Work work() const { return {.amount = static_cast<double>(items)}; }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    notes->counter("checked_at", now());
    return check_each(stream, output, [](std::size_t) { return 7; });
  }
};

}  // namespace
}  // namespace peakline::test

void peakline_register(peakline::Registry& registry) {
  using peakline::test::Paced;
  registry.benchmark<Paced>("paced").axis(peakline::Axis::integers("items", {200}));
  registry.implement<Paced>({.name = "peakline"}, [](Paced& job, peakline::Stream& /*stream*/) {
    std::this_thread::sleep_for(std::chrono::milliseconds(job.fault == "slow" ? 100 : 5));
    job.output.data()[0] = job.fault == "wrong" ? 8 : 7;
  });
}
