#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <peakline/error.hpp>

#include "cli/case_filter.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "report/tracking/tracking.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

std::vector<std::string> stored_benchmarks(const Store& store,
                                           const std::vector<std::string>& patterns) {
  // Another tool's name may hold brackets, so it is tried as it is too.
  const auto is_match = [](const std::string& pattern, const std::string& name) {
    return pattern == name || fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
  };
  std::vector<std::string> names = store.benchmarks();
  for (const std::string& pattern : patterns) {
    if (std::ranges::none_of(names, [&](const auto& name) { return is_match(pattern, name); })) {
      const std::string nearest = suggestion(pattern, names);
      throw InvalidArgument(
          fmt::format("the store '{}' has no figure of a benchmark '{}'{}", store.path().string(),
                      pattern, nearest.empty() ? "; `peakline history '*'` shows all" : nearest));
    }
  }
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::none_of(patterns,
                                [&](const auto& pattern) { return is_match(pattern, name); });
  });
  return names;
}

}  // namespace

int history_command(const HistoryOptions& options, Console& console) {
  const Store store(options.store);
  std::vector<MarkedHistory> histories;
  Outputs outputs(console, store.path());
  outputs.add(options.json, [&] { return history_json(histories); });
  outputs.add(options.markdown, [&] { return passages_as_markdown(history_passages(histories)); });

  const CaseFilter filter(options);
  std::vector<CaseKey> keys;
  for (const std::string& benchmark : stored_benchmarks(store, options.patterns)) {
    std::ranges::copy_if(store.cases(benchmark), std::back_inserter(keys), [&](const CaseKey& key) {
      return filter.takes_case(key.axes, key.implementation);
    });
  }
  std::vector<std::vector<HistoryPoint>> points = store.points(keys, options.last);
  std::size_t cut_short = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    std::erase_if(points[i], [&](const HistoryPoint& point) {
      return !filter.takes_device(point.device_id, keys[i].device);
    });
    cut_short += points[i].size() == options.last ? 1 : 0;
    for (CaseHistory& history : split_by_scale(keys[i], std::move(points[i]))) {
      std::vector<LevelChange> changes = history.changes(options.threshold);
      histories.push_back({.history = std::move(history), .changes = std::move(changes)});
    }
  }
  if (histories.empty()) {
    throw InvalidArgument(
        "no stored case has those axes, devices and implementations; without -a, "
        "-d and --impl all are shown");
  }
  console.print(passages_as_text(history_passages(histories), console.colour()));
  if (cut_short != 0 && options.last == default_history_length) {
    console.notice(fmt::format("only the newest {} runs of a case are used; --last N takes more",
                               options.last));
  }
  outputs.write();
  return exit_fine;
}

}  // namespace peakline::detail
