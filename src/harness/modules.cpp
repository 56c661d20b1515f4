#include "harness/modules.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <peakline/benchmark/module.hpp>
#include <peakline/error.hpp>
#include <set>

#include "support/files.hpp"
#include "support/private_folder.hpp"

namespace peakline::detail {
namespace {

namespace fs = std::filesystem;

/// Modules stay loaded: the catalog holds their code. A failure leaves the catalog as it was.
void load(const fs::path& file, Catalog& catalog) {
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw InvalidArgument(dlerror());
  }
  auto* const register_in =
      reinterpret_cast<decltype(peakline_register)*>(dlsym(library, "peakline_register"));
  auto* const interface = reinterpret_cast<int (*)()>(dlsym(library, "peakline_module_interface"));
  if (register_in == nullptr || interface == nullptr) {
    throw InvalidArgument("it does not define peakline_register from <peakline/benchmark.hpp>");
  }
  if (interface() != module_interface) {
    throw InvalidArgument(
        fmt::format("it was built for module interface {} and this program has {}; rebuild it",
                    interface(), module_interface));
  }
  Catalog extended = catalog;
  Registry registry(extended);
  register_in(registry);
  catalog = std::move(extended);
}

void load_or_throw(const fs::path& file, Catalog& catalog) {
  try {
    load(file, catalog);
  } catch (const std::exception& error) {
    throw InvalidArgument(
        fmt::format("cannot load the module {}: {}", file.string(), error.what()));
  }
}

void load_peer(const fs::path& file, LoadedModules& loaded) {
  const auto notice = [&](std::string_view reason) {
    loaded.notices.push_back(
        fmt::format("the peer {} is left out: {}", file.stem().string(), reason));
  };
  if (file.extension() == ".missing") {
    notice(read_trimmed(file));
  } else if (file.extension() == ".so") {
    try {
      load(file, loaded.catalog);
    } catch (const std::exception& error) {
      notice(error.what());
    }
  }
}

}  // namespace

LoadedModules load_modules(const std::vector<std::string>& user_modules) {
  LoadedModules loaded;
  const fs::path suite = private_folder() / "suite.so";
  load_or_throw(suite, loaded.catalog);
  std::set<fs::path> seen(fs::directory_iterator(suite.parent_path()), {});
  for (const fs::path& file : seen) {
    if (file != suite) {
      load_peer(file, loaded);
    }
  }
  for (const std::string& name : user_modules) {
    // Absolute, or the loader would search its own folders for a bare file name.
    if (const fs::path file = fs::weakly_canonical(fs::absolute(name)); seen.insert(file).second) {
      load_or_throw(file, loaded.catalog);
    }
  }
  return loaded;
}

}  // namespace peakline::detail
