#include "cli/exchange_commands.hpp"
#include "cli/options.hpp"

namespace peakline::detail {

void add_exchange_commands(Command program) {
  const Command in =
      program.add_command("import", "Store results from files, ours or other tools'");
  ImportOptions& importing = in.calls(import_command);
  in.texts("files", importing.files, "FILE",
           "Peakline, nvbench, Google Benchmark, Phoronix, BabelStream, clpeak, or a table in CSV "
           "or Markdown; - is standard input")
      .required();
  in.text("--date", importing.date, "DATE",
          "When it was measured, such as 2026-12-25 or 2026-12-25T10:00Z");
  in.text("--label", importing.label, "TEXT", "A name for the run");
  in.texts("--as", importing.renamings, "[OLD=]BENCHMARK",
           "File the results, or those of OLD, under this benchmark");
  in.store(importing.store);

  const Command out = program.add_command("export", "Write runs for people or for other tools");
  ExportOptions& exporting = out.calls(export_command);
  out.texts("runs", exporting.runs, "RUN",
            "A number, a label, an id, last, last~N, reference:NAME or a file")
      .required();
  out.text("--format", exporting.format, "FORMAT",
           "The default follows FILE's extension, or is json")
      .one_of({"json", "csv", "md", "nvbench", "gbench", "phoronix"});
  out.text("-o,--output", exporting.output, "FILE", "The default is standard output");
  out.flag("--anonymous", exporting.is_anonymous, "Leave out host names, UUIDs and local paths");
  out.store(exporting.store);
}

}  // namespace peakline::detail
