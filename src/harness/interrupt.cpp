#include "harness/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace peakline::detail {
namespace {

std::atomic<int> noted_signal = 0;  // NOLINT(*-non-const-global-variables): a handler's only outlet

}  // namespace

void note_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int signal) { noted_signal = signal; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before{};
    sigaction(signal, nullptr, &before);
    if (signal != SIGHUP || before.sa_handler != SIG_IGN) {  // nohup asked to outlive the terminal
      sigaction(signal, &action, nullptr);
    }
  }
}

bool is_interrupted() { return noted_signal != 0; }

void throw_if_interrupted() {
  if (const int signal = noted_signal; signal != 0) {
    throw Interrupted{signal};  // NOLINT(*-exception-baseclass): see its declaration
  }
}

}  // namespace peakline::detail
