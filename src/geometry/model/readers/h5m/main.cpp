// The program that reads an .h5m file for the library, and sends the mesh to standard output.
// HDF5 crashes, loops or allocates without bound on some damaged files, so it runs only here.

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "geometry/model/readers/h5m/geometry.hpp"
#include "geometry/model/readers/h5m/limits.hpp"
#include "geometry/model/readers/h5m/reply.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

void lower_limit(int resource, rlim_t value) {
  rlimit limit{};
  if (getrlimit(resource, &limit) == 0 && value < limit.rlim_cur) {
    limit.rlim_cur = value;
    setrlimit(resource, &limit);
  }
}

void confine(const H5mLimits& limits) {
  lower_limit(RLIMIT_CORE, 0);
  lower_limit(RLIMIT_CPU, limits.cpu_seconds);
  // The caller's process may have ignored or blocked the signal that enforces it.
  std::signal(SIGXCPU, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);

  // A sanitizer maps terabytes before main.
  const std::string figures = read_trimmed("/proc/self/statm");
  const auto mapped_pages = parse_number<rlim_t>(figures.substr(0, figures.find(' ')));
  lower_limit(RLIMIT_AS,
              mapped_pages.value_or(0) * static_cast<rlim_t>(getpagesize()) + limits.memory_bytes);
}

void read_and_reply(const char* path) noexcept {
  const int pipe = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // so that nothing HDF5 prints gets into the reply
  try {
    confine(H5mLimits(std::filesystem::file_size(path)));
    const Hdf5File file(path);
    send_mesh(pipe, read_geometry(file));
  } catch (const std::bad_alloc&) {
    send_failure(pipe, "it needs more memory than is free, or than a file of its size should");
  } catch (const std::exception& error) {
    send_failure(pipe, error.what());
  }
}

}  // namespace
}  // namespace peakline::detail

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("This program serves libpeakline. To see a model, run `peakline model FILE`.\n",
               stderr);
    return 2;
  }
  peakline::detail::read_and_reply(argv[1]);
  _exit(0);  // HDF5's clean-up at exit is not safe after a damaged file
}
