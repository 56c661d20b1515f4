#include "cli/options.hpp"
#include "cli/report.hpp"

namespace peakline::detail {

void add_report_command(Command program) {
  const Command report =
      program.add_command("report", "Write a report on runs, in HTML or Markdown");
  ReportOptions& options = report.calls(report_command);
  report.texts("runs", options.runs, "RUN",
               "A number, label, last, last~N, reference:NAME or file; none means the stored runs");
  report
      .text("-o,--output", options.output, "FILE",
            "A .html file, a .md file with charts beside it, or - for HTML on standard output")
      .shows_default();
  report.text("--baseline", options.baseline, "NAME",
              "Add tables of speed-ups over this implementation, device or run");
  report.store(options.store);
}

}  // namespace peakline::detail
