
#include "cli/options.hpp"
#include "cli/store_commands.hpp"

namespace peakline::detail {
namespace {

constexpr const char* stored_run_help = "A number, a label, an id, last or last~N";

void add_tracking_options(Command command, TrackingOptions& options) {
  command.texts("-d,--device", options.devices, "DEVICE", "Only this device, by its id or name");
  command.texts("-a,--axis", options.axes, "NAME=VALUES", "Only the cases with these values");
  command.texts("--impl", options.implementations, "NAME", "Only this implementation");
  command.percent("--threshold", options.threshold, 10'000,
                  "The least change that counts (default 2%)");
  command.json(options.json);
  command.output("--md", options.markdown, "Markdown");
  command.store(options.store);
}

void add_run_edits(Command runs) {
  const Command label = runs.add_command("label", "Name a run");
  LabelOptions& naming = label.calls(label_command);
  label.text("run", naming.run, "RUN", stored_run_help).required();
  label.text("label", naming.label, "TEXT", "The new label, or '' for none").required();
  label.store(naming.store);

  const Command annotate = runs.add_command("annotate", "Note anything on a run or on a device");
  AnnotateOptions& noting = annotate.calls(annotate_command);
  annotate.text("run", noting.run, "RUN", stored_run_help).required();
  annotate.texts("annotations", noting.annotations, "KEY=VALUE", "KEY= removes one").required();
  annotate.text("-d,--device", noting.device, "ID", "Annotate this device of the run");
  annotate.store(noting.store);

  const Command remove = runs.add_command("delete", "Delete runs for good");
  DeleteOptions& deleting = remove.calls(delete_command);
  remove.texts("runs", deleting.runs, "RUN", stored_run_help).required();
  remove.store(deleting.store);
}

}  // namespace

void add_store_commands(Command program) {
  const Command runs = program.add_command("runs", "List, label, annotate or delete stored runs");
  RunsOptions& listing = runs.calls(runs_command);
  runs.number("--last", listing.last, 1, 1'000'000'000, "N", "List the last N runs")
      .excludes(runs.flag("--references", listing.lists_references,
                          "List the reference runs that come with the program"));
  runs.json(listing.json);
  runs.store(listing.store);
  add_run_edits(runs);

  const Command compare =
      program.add_command("compare", "Say which cases are faster or slower than in a baseline run");
  CompareOptions& comparing = compare.calls(compare_command);
  compare
      .texts("runs", comparing.runs, "RUN",
             "The baseline, then the others: a number, a label, an id, last, last~N, "
             "reference:NAME or a file")
      .required();
  compare.flag("--strict", comparing.is_strict, "Fail on a missing or undecided case too");
  add_tracking_options(compare, comparing);

  const Command history =
      program.add_command("history", "Show a benchmark over time, and where it changed");
  HistoryOptions& tracing = history.calls(history_command);
  history.texts("patterns", tracing.patterns, "PATTERN", "Benchmark names or globs").required();
  history.number("--last", tracing.last, 1, 10'000, "N", "Each case's newest N runs (default 100)");
  add_tracking_options(history, tracing);
}

}  // namespace peakline::detail
