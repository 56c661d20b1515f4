#include <dlfcn.h>
#include <fmt/format.h>

#include <peakline/detail/shared_library.hpp>
#include <peakline/error.hpp>

#include "runtime/build.hpp"

namespace peakline::detail {

SharedLibrary::SharedLibrary(std::string_view title, std::initializer_list<const char*> files)
    : title_(title) {
  std::string first_cause;
  for (const char* file : files) {
    handle_ = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (handle_ == nullptr && first_cause.empty()) {
      first_cause = dlerror();  // NOLINT(concurrency-mt-unsafe): glibc keeps one for each thread
    }
    if (handle_ == nullptr && !cuda_library_folder.empty()) {
      handle_ =
          dlopen(fmt::format("{}/{}", cuda_library_folder, file).c_str(), RTLD_NOW | RTLD_LOCAL);
    }
    if (handle_ != nullptr) {
      return;
    }
  }
  throw Unsupported(fmt::format("{} cannot be loaded: {}", title, first_cause));
}

void* SharedLibrary::find(const char* name) const { return dlsym(handle_, name); }

void* SharedLibrary::require(const char* name) const {
  void* address = find(name);
  if (address == nullptr) {
    throw Unsupported(fmt::format("{} has no {}", title_, name));
  }
  return address;
}

}  // namespace peakline::detail
