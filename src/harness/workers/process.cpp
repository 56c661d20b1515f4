#include "harness/workers/process.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <peakline/error.hpp>
#include <thread>

#include "harness/interrupt.hpp"
#include "harness/timers/timer.hpp"
#include "support/spawn.hpp"

namespace peakline::detail {
namespace {

std::string describe_end(int status) {
  if (!WIFSIGNALED(status)) {
    return fmt::format("its process exited with status {}", WEXITSTATUS(status));
  }
  if (WTERMSIG(status) == SIGKILL) {
    return "its process was killed, perhaps for lack of memory";
  }
  return fmt::format("it crashed: {}", strsignal(WTERMSIG(status)));
}

}  // namespace

WorkerProcess::WorkerProcess(const std::string& task) {
  const PipedChild child =
      spawn_piped({std::filesystem::read_symlink("/proc/self/exe"), worker_command, task},
                  worker_descriptor, ChildErrors::shown);
  if (child.error != 0) {
    throw Error(fmt::format("cannot start a worker process: {}; try --in-process",
                            std::strerror(child.error)));
  }
  id_ = child.id;
  pipe_ = child.pipe;
}

WorkerProcess::~WorkerProcess() {
  if (!has_ended()) {
    kill(id_, SIGKILL);
    wait_briefly();  // not for ever: a process stuck inside a driver cannot be killed
  }
  close(pipe_);
}

bool WorkerProcess::has_ended() {
  int status = 0;
  if (!status_ && waitpid(id_, &status, WNOHANG) != 0) {
    status_ = status;
  }
  return status_.has_value();
}

void WorkerProcess::let_pass() const {
  ::send(pipe_, "\n", 1, MSG_NOSIGNAL);  // if it has died, the next read says so
}

void WorkerProcess::wait_briefly() {
  constexpr double longest_wait = 10;
  const Clock::time_point start = Clock::now();
  while (!has_ended() && seconds_since(start) < longest_wait) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

std::optional<std::string> WorkerProcess::read_line(double patience) {
  constexpr int poll_milliseconds = 250;
  const Clock::time_point start = Clock::now();
  while (true) {
    if (const std::size_t end = unread_.find('\n'); end != std::string::npos) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      return line;
    }
    if (is_interrupted() && !has_ended()) {
      kill(id_, SIGKILL);  // what it has already reported is still read
    }
    pollfd readable{.fd = pipe_, .events = POLLIN, .revents = 0};
    if (poll(&readable, 1, poll_milliseconds) > 0) {
      std::array<char, 16384> bytes{};
      const ssize_t count = read(pipe_, bytes.data(), bytes.size());
      if (count <= 0) {
        wait_briefly();
        throw_if_interrupted();
        why_silent_ = status_ ? describe_end(*status_) : "its process stopped reporting";
        return std::nullopt;
      }
      unread_.append(bytes.data(), static_cast<std::size_t>(count));
    } else if (seconds_since(start) > (is_interrupted() ? 1 : patience)) {
      throw_if_interrupted();
      why_silent_ =
          fmt::format("it hung: no progress in {} s (--timeout sets the limit)", patience);
      return std::nullopt;
    }
  }
}

}  // namespace peakline::detail
