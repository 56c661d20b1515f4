#include "cli/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <peakline/error.hpp>

#include "cli/commands.hpp"
#include "cli/model_pictures.hpp"
#include "cli/output_file.hpp"
#include "report/document/writers.hpp"
#include "report/report.hpp"
#include "results/store/references.hpp"
#include "results/store/resolve.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

constexpr std::size_t most_unnamed_runs = 100;

bool asks_for_markdown(const std::string& path) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  if (extension == ".md" || extension == ".markdown") {
    return true;
  }
  if (extension != ".html" && extension != ".htm" && !is_standard_output(path)) {
    throw InvalidArgument(
        fmt::format("the report is HTML or Markdown, so '{}' must end in .html or .md", path));
  }
  return false;
}

/// A run that is named twice is reported once.
void add_runs(std::vector<ResolvedRun> resolved, std::vector<Run>& runs) {
  for (ResolvedRun& one : resolved) {
    if (std::ranges::count(runs, one.run.id, &Run::id) == 0) {
      runs.push_back(std::move(one.run));
    }
  }
}

std::vector<Run> newest_stored_runs(const Store& store, Console& console) {
  std::vector<Run> runs;
  for (const ListedRun& listed : store.list(most_unnamed_runs)) {
    runs.push_back(store.load(listed.number));
  }
  if (runs.empty()) {
    throw InvalidArgument("no run is stored; make one with `peakline run`, or name a result file");
  }
  if (store.size() > runs.size()) {
    console.notice(
        fmt::format("reporting the last {} of {} stored runs; name runs to choose others",
                    runs.size(), store.size()));
  }
  return runs;
}

/// "H100" will do for "NVIDIA H100 80GB HBM3", if it is part of no other name.
report::Baseline baseline_by_part(const std::string& part, const std::vector<Run>& runs) {
  const std::vector<std::string> names = report::baseline_names(runs);
  std::vector<std::string> holders = names;
  std::erase_if(holders, [&](const std::string& name) {
    return lower_case(name).find(lower_case(part)) == std::string::npos;
  });
  // A number means a run, even one that is not there.
  if (holders.size() == 1 && !parse_number<std::int64_t>(part)) {
    if (auto found = report::find_baseline(runs, holders.front())) {
      return *found;
    }
  }
  const std::string nearest = suggestion(part, names);
  throw InvalidArgument(
      fmt::format("--baseline: '{}' is no implementation, device or run here{}", part,
                  nearest.empty() ? "; a report without it shows their names" : nearest));
}

/// A run that is the baseline joins the report if it was not named.
report::Baseline choose_baseline(const ReportOptions& options, const Store& store,
                                 std::vector<Run>& runs) {
  const std::string& name = options.baseline;
  if (auto found = report::find_baseline(runs, name)) {
    return *found;
  }
  std::error_code unknown;
  if (!names_a_reference(name) && !store.find(name) && !std::filesystem::exists(name, unknown)) {
    return baseline_by_part(name, runs);
  }
  require_distinct(options.output, name);
  std::vector<ResolvedRun> resolved = resolve_runs(store, name);
  report::Baseline baseline{report::Baseline::Kind::run,
                            resolved.front().number == 0
                                ? std::filesystem::path(name).filename().string()
                                : resolved.front().name,
                            {}};
  for (const ResolvedRun& one : resolved) {
    baseline.run_ids.push_back(one.run.id);
  }
  add_runs(std::move(resolved), runs);
  return baseline;
}

void write_whole(const std::string& path, std::string_view content, const Console& console) {
  OutputFile file(path, console);
  file.write(content);
  file.finish();
}

/// The page is written last, so that it never names a chart that is not there.
std::size_t write_markdown_page(const report::Document& document, const std::filesystem::path& path,
                                const Console& console) {
  const report::MarkdownPage page = report::to_markdown(document, path.stem().string());
  for (const auto& [name, content] : page.attachments) {
    write_whole(path.parent_path() / name, content, console);
  }
  write_whole(path, page.text, console);
  return page.attachments.size();
}

}  // namespace

int report_command(const ReportOptions& options, Console& console) {
  const bool is_markdown = asks_for_markdown(options.output);
  if (is_standard_output(options.output)) {
    console.reserve_output_for_document();
  } else {
    require_writable(options.output);
  }
  const Store store(options.store);
  require_distinct(options.output, store.path());
  std::vector<Run> runs =
      options.runs.empty() ? newest_stored_runs(store, console) : std::vector<Run>();
  for (const std::string& name : options.runs) {
    require_distinct(options.output, name);
    add_runs(resolve_runs(store, name), runs);
  }

  ModelPictures pictures;
  report::Request request;
  request.picture_of = [&](const Result& result) { return pictures.of(result); };
  if (!options.baseline.empty()) {
    request.baseline = choose_baseline(options, store, runs);
  }
  const report::Document document = report::make_report(runs, request);
  if (is_markdown) {
    const std::size_t beside = write_markdown_page(document, options.output, console);
    console.print(fmt::format("Wrote {}, and {} beside it.\n", single_line(options.output),
                              counted(beside, "image")));
  } else {
    write_whole(options.output, report::to_html(document), console);
    console.print(
        is_standard_output(options.output) ? "" : "Wrote " + single_line(options.output) + ".\n");
  }
  return exit_fine;
}

}  // namespace peakline::detail
