// The library's side of reading .h5m: it starts the program of main.cpp and takes its reply.

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <peakline/error.hpp>
#include <system_error>

#include "geometry/model/readers/h5m/limits.hpp"
#include "geometry/model/readers/h5m/reply.hpp"
#include "geometry/model/readers/readers.hpp"
#include "support/pinned.hpp"
#include "support/private_folder.hpp"
#include "support/spawn.hpp"

namespace peakline::detail {
namespace {

std::filesystem::path reader_program() { return private_folder() / "read-h5m"; }

class Reader : Pinned {
 public:
  explicit Reader(const std::string& file)
      : child_(spawn_piped({reader_program(), file}, STDOUT_FILENO, ChildErrors::dropped)) {
    if (child_.error != 0) {
      throw Error(fmt::format("cannot start {}, which reads .h5m files: {}",
                              reader_program().string(),
                              std::generic_category().message(child_.error)));
    }
  }

  ~Reader() { finish(); }

  [[nodiscard]] int pipe() const { return child_.pipe; }

  /// Waits for its end, and returns the status of `waitpid`.
  int finish() {
    int status = 0;
    if (child_.id > 0) {
      close(child_.pipe);
      while (waitpid(child_.id, &status, 0) < 0 && errno == EINTR) {
      }
      child_.id = 0;
    }
    return status;
  }

 private:
  PipedChild child_;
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
