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

ModuleEntries& linked_module() {
  static ModuleEntries module;
  return module;
}

/// A failure leaves the catalog as it was.
void add_module(const ModuleEntries& module, Catalog& catalog) {
  if (module.interface() != module_interface) {
    throw InvalidArgument(
        fmt::format("it was built for module interface {} and this program has {}; rebuild it",
                    module.interface(), module_interface));
  }
  Catalog extended = catalog;
  Registry registry(extended);
  module.register_in(registry);
  catalog = std::move(extended);
}

/// Modules stay loaded: the catalog holds their code.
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
  add_module({.register_in = register_in, .interface = interface}, catalog);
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

void replace_suite(const ModuleEntries& module, LoadedModules& loaded) {
  loaded.notices.clear();
  std::erase_if(loaded.catalog.benchmarks,
                [](const BenchmarkSpec& spec) { return !spec.name.starts_with("peak."); });
  for (BenchmarkSpec& peak : loaded.catalog.benchmarks) {
    peak.runs_by_default = false;
  }
  try {
    add_module(module, loaded.catalog);
  } catch (const std::exception& error) {
    throw InvalidArgument(fmt::format("cannot register the benchmarks: {}", error.what()));
  }
}

}  // namespace

void use_linked_module(const ModuleEntries& module) { linked_module() = module; }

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
  if (linked_module().register_in != nullptr) {
    replace_suite(linked_module(), loaded);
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
