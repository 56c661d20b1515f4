#include "cli/run_keeper.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <initializer_list>
#include <peakline/error.hpp>
#include <utility>

#include "cli/output_file.hpp"
#include "results/formats/json.hpp"
#include "support/text.hpp"

namespace peakline::detail {

RunKeeper::RunKeeper(Run started, const RunOptions& options, Console& console)
    : options_(&options),
      console_(&console),
      store_(options.store),
      is_saving_(!options.no_store),
      heading_(std::move(started)) {
  heading_.interrupted = true;  // as it will be, if this process is killed
  try {
    if (is_saving_) {
      store_.require_writable();
    }
  } catch (const Error& failure) {
    if (!store_.is_default()) {
      throw;
    }
    stop_saving(failure.what());
  }
}

void RunKeeper::add(const DeviceRecord& device, const std::vector<Result>& results) {
  const auto known = std::ranges::find(heading_.devices, device.id, &DeviceRecord::id);
  (known == heading_.devices.end() ? heading_.devices.emplace_back() : *known) = device;
  std::vector<std::size_t> changed;
  changed.reserve(results.size());
  for (const Result& result : results) {
    changed.push_back(merger_.add(result));
  }
  try {
    if (is_saving_) {
      store_.save_progress(heading_, merger_.merged(), changed);
    }
  } catch (const Error& failure) {
    stop_saving(failure.what());
  }
}

Run RunKeeper::run() const {
  Run run = heading_;
  run.results = results();
  return run;
}

bool RunKeeper::finish(const Run& run) {
  if (options_->no_store) {
    return true;
  }
  try {
    const auto number = store_.add({&run, 1}).front().number;
    const std::string store = options_->store.empty() ? "" : " --store " + options_->store;
    console_->print(fmt::format("Saved as run {0}. Report: peakline report {0}{1}\n", number,
                                single_line(store)));
    return true;
  } catch (const Error& failure) {
    if (is_saving_) {
      console_->notice(failure.what());
    }
    rescue(run);
    return store_.is_default();
  }
}

void RunKeeper::stop_saving(const std::string& cause) {
  console_->notice(cause + "; measuring goes on");
  is_saving_ = false;
}

/// Even with --json, whose file may be on the same full disk.
void RunKeeper::rescue(const Run& run) const {
  const std::string text = write_json({run});
  std::error_code absent;
  for (const auto& folder :
       {std::filesystem::path(), std::filesystem::temp_directory_path(absent)}) {
    const std::string path = folder / fmt::format("peakline-{}.json", run.id.substr(0, 8));
    try {
      OutputFile file(path, *console_);
      file.write(text);
      file.finish();
      console_->notice(
          fmt::format("the run is kept in a file; to store it: peakline import {}", path));
      return;
    } catch (const Error& failure) {
      console_->notice(failure.what());
    }
  }
}

}  // namespace peakline::detail
