// The library's side of reading .h5m: it starts the program of main.cpp and takes its reply.

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <peakline/error.hpp>
#include <system_error>

#include "geometry/model/readers/h5m/limits.hpp"
#include "geometry/model/readers/h5m/reply.hpp"
#include "geometry/model/readers/readers.hpp"
#include "support/pinned.hpp"

namespace peakline::detail {
namespace {

std::filesystem::path reader_program() {
  static constexpr char in_this_library = 0;
  Dl_info library{};
  dladdr(&in_this_library, &library);
  return std::filesystem::path(library.dli_fname).parent_path() / "peakline" / "read-h5m";
}

class Reader : Pinned {
 public:
  explicit Reader(std::string file) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      fail_to_start(errno);
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    std::string program = reader_program();
    const std::array<char*, 3> arguments{program.data(), file.data(), nullptr};
    const int cause =
        posix_spawn(&id_, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    pipe_ = ends[0];
    if (cause != 0) {
      close(pipe_);
      fail_to_start(cause);
    }
  }

  ~Reader() { finish(); }

  [[nodiscard]] int pipe() const { return pipe_; }

  /// Waits for its end, and returns the status of `waitpid`.
  int finish() {
    int status = 0;
    if (id_ > 0) {
      close(pipe_);
      while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
      }
      id_ = 0;
    }
    return status;
  }

 private:
  [[noreturn]] static void fail_to_start(int cause) {
    throw Error(fmt::format("cannot start {}, which reads .h5m files: {}",
                            reader_program().string(), std::generic_category().message(cause)));
  }

  pid_t id_ = 0;
  int pipe_ = -1;
};

[[noreturn]] void explain_missing_reply(int status) {
  constexpr int loader_failed = 127;
  if (WIFEXITED(status) && WEXITSTATUS(status) == loader_failed) {
    throw Error(fmt::format("{} lacks a library; run it to see which", reader_program().string()));
  }
  switch (WIFSIGNALED(status) ? WTERMSIG(status) : 0) {
    case SIGXCPU: throw InvalidArgument("the file is damaged: HDF5 does not finish reading it");
    case SIGINT:
    case SIGTERM:
    case SIGKILL: throw Error("the process that reads HDF5 was killed, perhaps for want of memory");
    default: throw InvalidArgument("the file is damaged: HDF5 crashes on its inner structure");
  }
}

}  // namespace

Mesh read_h5m(const std::filesystem::path& file, std::uintmax_t size) {
  // The reader has descriptors of its own, so a path such as /dev/fd/5 must be resolved here.
  std::error_code unresolved;
  const std::filesystem::path resolved = std::filesystem::canonical(file, unresolved);
  Reader reader(unresolved ? file : resolved);
  std::optional<Mesh> mesh = receive_mesh(reader.pipe(), H5mLimits(size).memory_bytes);
  if (!mesh) {
    explain_missing_reply(reader.finish());
  }
  return std::move(*mesh);
}

}  // namespace peakline::detail
