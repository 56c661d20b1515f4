#include "results/store/resolve.hpp"

#include <fmt/format.h>

#include <peakline/error.hpp>

#include "results/formats/formats.hpp"
#include "results/store/references.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

[[noreturn]] void throw_unknown_run(const Store& store, const std::string& name,
                                    std::string_view nor) {
  const std::string nearest = suggestion(name, store.labels());
  const char* advice = store.size() == 0 ? "; the store is empty until `peakline run` or `import`"
                                         : "; `peakline runs` lists them";
  throw InvalidArgument(fmt::format("'{}' is no run in the store '{}'{}{}", name,
                                    store.path().string(), nor,
                                    nearest.empty() ? advice : nearest));
}

std::vector<ResolvedRun> runs_of_file(const std::string& path) {
  std::vector<Run> runs = read_runs(path);
  std::vector<ResolvedRun> resolved;
  for (Run& run : runs) {
    std::string name = path;
    if (runs.size() > 1) {
      name +=
          fmt::format(" ({})", run.label.empty() ? std::to_string(resolved.size() + 1) : run.label);
    }
    resolved.push_back({.run = std::move(run), .number = 0, .name = std::move(name)});
  }
  return resolved;
}

}  // namespace

std::vector<ResolvedRun> resolve_runs(const Store& store, const std::string& name) {
  if (names_a_reference(name)) {
    return {{.run = load_reference(name), .number = 0, .name = name}};
  }
  std::error_code unreadable;
  const auto status = std::filesystem::status(name, unreadable);
  const bool is_file = std::filesystem::exists(status) && !std::filesystem::is_directory(status);
  // A stray file called `1` or `main` must not hide a run, and a plain path needs no store.
  if (is_file && name.find_first_of("./") != std::string::npos) {
    return runs_of_file(name);
  }
  if (const auto number = store.find(name)) {
    std::vector<ResolvedRun> resolved(1);
    const Run& run = resolved[0].run = store.load(*number);
    resolved[0].number = *number;
    resolved[0].name =
        fmt::format("run {}{}", *number, run.label.empty() ? "" : " (" + run.label + ')');
    return resolved;
  }
  if (!is_file) {
    throw_unknown_run(store, name, ", nor a file");
  }
  return runs_of_file(name);
}

std::int64_t resolve_stored_run(const Store& store, const std::string& name) {
  if (names_a_reference(name)) {
    throw InvalidArgument(fmt::format(
        "'{}' is not in the store, and cannot be changed; `peakline export` makes a copy", name));
  }
  const auto number = store.find(name);
  if (!number) {
    throw_unknown_run(store, name, "");
  }
  return *number;
}

}  // namespace peakline::detail
