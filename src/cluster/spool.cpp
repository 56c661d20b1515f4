#include "cluster/spool.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <peakline/error.hpp>

#include "cluster/gathering.hpp"
#include "results/cluster/judge.hpp"
#include "results/formats/formats.hpp"
#include "results/formats/text_file.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

namespace fs = std::filesystem;

constexpr mode_t anyone_may_read = 0666;  // less the umask

bool is_spool(const fs::path& path) {
  std::error_code unreadable;
  if (!fs::is_regular_file(path, unreadable)) {  // a pipe can be read only once
    return false;
  }
  std::array<char, 40> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  return std::string_view(start.data(), start.size())
             .find(fmt::format(R"({{"format":"{}")", spool_format)) != std::string_view::npos;
}

struct SpooledJob {
  Gathering gathering;
  double tolerance = default_tolerance;
  std::map<std::size_t, std::string> heading_ids;
};

using SpooledJobs = std::map<std::string, SpooledJob>;

/// Null for a copy of a spool that has been read.
SpooledJob* job_of(const JsonView& heading, SpooledJobs& jobs) {
  if (heading["version"].count() > spool_version) {
    heading["version"].refuse("is newer than this Peakline reads; use a newer Peakline");
  }
  const std::size_t ranks = heading["ranks"].required().count();
  if (ranks > most_ranks) {
    heading["ranks"].refuse(fmt::format("is over {}", most_ranks));
  }
  const std::string name = heading["job"].required().text();
  if (!jobs.contains(name)) {
    jobs.emplace(name,
                 SpooledJob{.gathering = Gathering(ranks),
                            .tolerance = heading["tolerance"].number().value_or(default_tolerance),
                            .heading_ids = {}});
  }
  SpooledJob& job = jobs.at(name);
  const std::string id = heading["run"]["id"].text();
  const auto [known, is_new] = job.heading_ids.try_emplace(heading["rank"].count(), id);
  if (known->second != id) {
    heading["job"].refuse("names two different jobs; import them one at a time");
  }
  return is_new ? &job : nullptr;
}

void read_spool(const fs::path& path, SpooledJobs& jobs) {
  std::size_t number = 1;
  try {
    std::ifstream file(path, std::ios::binary);
    const std::string whole = read_text(file, largest_result_file);
    std::string_view text = whole;
    for (SpooledJob* job = nullptr; !text.empty(); ++number) {
      const std::string_view line = take_line(text);
      // A rank that died may have written half of its last line.
      if (trim(line).empty() || (job != nullptr && text.empty() && !Json::accept(line))) {
        continue;
      }
      const auto json = parse_json(line);
      job = job != nullptr ? job : job_of(JsonView(*json), jobs);
      if (job == nullptr) {
        return;
      }
      job->gathering.hear(JsonView(*json));
    }
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(fmt::format("{}, line {}: {}", path.string(), number, error.what()));
  }
}

}  // namespace

fs::path spool_file(const fs::path& folder, std::size_t rank) {
  return folder / fmt::format("rank-{:04}.jsonl", rank);
}

fs::path start_spool(const fs::path& parent, const Launch& launch) {
  for (std::size_t attempt = 1;; ++attempt) {
    fs::path folder =
        parent / (attempt == 1 ? launch.job : fmt::format("{}-{}", launch.job, attempt));
    std::error_code failure;
    fs::create_directories(folder, failure);
    const int file = open(spool_file(folder, launch.rank).c_str(),
                          O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, anyone_may_read);
    if (file >= 0) {
      close(file);
      return folder;
    }
    if (const int cause = errno; cause != EEXIST) {
      throw Error(fmt::format("cannot make a spool file in '{}': {}; --spool names another folder",
                              folder.string(), failure ? failure.message() : std::strerror(cause)));
    }
  }
}

bool append_to(const fs::path& file, std::string_view text) {
  const int descriptor =
      open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, anyone_may_read);
  if (descriptor < 0) {
    return false;
  }
  const bool is_written = write_all(descriptor, text);
  return close(descriptor) == 0 && is_written;
}

std::vector<fs::path> find_spools(const fs::path& path) {
  std::vector<fs::path> spools(is_spool(path) ? 1 : 0, path);
  std::error_code no_folder;
  for (fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied,
                                              no_folder);
       entry != fs::end(entry); entry.increment(no_folder)) {
    if (entry.depth() == 1) {
      entry.disable_recursion_pending();
    }
    if (is_spool(entry->path())) {
      spools.push_back(entry->path());
    }
  }
  std::ranges::sort(spools);
  return spools;
}

std::vector<Run> merge_spools(const std::vector<fs::path>& files) {
  SpooledJobs jobs;
  for (const fs::path& file : files) {
    read_spool(file, jobs);
  }
  std::vector<Run> runs;
  for (const auto& [name, job] : jobs) {
    judge_run(runs.emplace_back(job.gathering.run()), job.tolerance);
  }
  std::ranges::stable_sort(runs, {}, &Run::started);
  return runs;
}

}  // namespace peakline::detail
