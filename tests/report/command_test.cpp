#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <initializer_list>

#include "results/formats/formats.hpp"
#include "results/store/store.hpp"
#include "support/files.hpp"
#include "support/program.hpp"
#include "support/shared_data.hpp"

namespace peakline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ReportCommand : public testing::Test {
 protected:
  ReportCommand() {
    folder.write("t.csv",
                 "benchmark,device,value,unit\n"
                 "copy,Nine,9,GB/s\ncopy,Hundred,100,GB/s\ncopy,Ten,10,GB/s\n"
                 "copy,<img src=x onerror=window.ran=1><script>window.ran=1</script>,2,GB/s\n"
                 "copy,../=1+1,1,GB/s\n");
  }

  [[nodiscard]] Outcome run(const std::string& arguments) const {
    return run_program(arguments + " --store s.db",
                       fmt::format("cd '{}';", (folder / "").string()));
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    return detail::read_trimmed(folder / name);
  }

  [[nodiscard]] bool shell(const std::string& command) const {
    const std::string line = fmt::format("cd '{}'; {}", (folder / "").string(), command);
    return std::system(line.c_str()) == 0;  // NOLINT(bugprone-command-processor): as a user would
  }

  TemporaryFolder folder;
};

TEST_F(ReportCommand, WritesOnePageThatAsksForNothingElse) {
  ASSERT_EQ(run("report t.csv").status, 0);
  EXPECT_THAT(read("report.html"), AllOf(HasSubstr("<h1>copy on 5 devices</h1>"), HasSubstr("<svg"),
                                         Not(HasSubstr("http:")), Not(HasSubstr("https:"))));
  EXPECT_EQ(run("report t.csv t.csv -o -").output, read("report.html"));
  EXPECT_FALSE(exists(folder / "s.db"));
}

TEST_F(ReportCommand, WritesMarkdownWithItsChartsBesideIt) {
  ASSERT_EQ(run("report t.csv -o 'a (b).md' --baseline hund").status, 0);
  EXPECT_THAT(read("a (b).md"), AllOf(HasSubstr("](a%20%28b%29-3.svg)"), HasSubstr("| 0.090× |")));
  EXPECT_THAT(read("a (b)-3.svg"), AllOf(HasSubstr("<svg xmlns="), HasSubstr(">../=1+1<")));
}

TEST_F(ReportCommand, RefusesWhatItCannotDoAndLeavesTheOldReport) {
  folder.write("report.html", "old");
  for (const auto& [arguments, message] :
       {std::pair("t.csv -o r.pdf", "must end in .html or .md"),
        std::pair("t.csv -o no/r.html", "cannot write"),
        std::pair("t.csv --baseline Hundrad", "did you mean 'Hundred'"),
        std::pair("t.csv absent", "absent"), std::pair("", "no run is stored")}) {
    const Outcome outcome = run(std::string("report ") + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.errors, HasSubstr(message));
  }
  EXPECT_EQ(read("report.html"), "old");
  folder.write("t.md", "| benchmark | seconds |\n|---|---|\n| a | 1 |\n");
  EXPECT_THAT(run("report t.md -o t.md").errors, HasSubstr("is an input too"));
}

TEST_F(ReportCommand, DrawsAStoredRunsModelOnlyWhileItIsTheOneMeasured) {
  const std::string faces = "v 0 1 0\nv 0 0 1\nv 0 0 0\nf 1 2 3\nf 4 2 1\nf 4 3 2\nf 4 1 3\n";
  folder.write("models/m.obj", "v 1 0 0\n" + faces);
  ASSERT_EQ(run("run ray.build -d cpu --impl peakline --samples 1 -a model=models/m.obj --no-store "
                "--json r.json")
                .status,
            0);
  detail::Store(folder / "s.db").add(detail::read_runs(folder / "r.json"));
  ASSERT_EQ(run("report --baseline last").status, 0);
  EXPECT_THAT(read("report.html"), HasSubstr("data:image/png;base64,iVBORw0KGgo"));
  folder.write("models/m.obj", "v 2 0 0\n" + faces);
  EXPECT_THAT(run("report 1 --baseline cpu -o -").output, HasSubstr("m.obj has changed"));
  remove(folder / "models/m.obj");
  EXPECT_THAT(run("report 1 --baseline cpu -o -").output, HasSubstr("m.obj is not at hand"));
}

TEST_F(ReportCommand, GivesThePublishedTablesFigures) {
  const auto tables = shared_model("../results/tables");
  if (!tables) {
    GTEST_SKIP() << no_shared_data;
  }
  EXPECT_THAT(run(fmt::format("report '{}/opencl_devices.csv' -o -", tables->string())).output,
              HasSubstr("10 benchmarks on 14 devices"));
  ASSERT_EQ(
      run(fmt::format("report '{}/ray_tracers.csv' --baseline Embree -o r.md", tables->string()))
          .status,
      0);
  const std::string page = read("r.md");
  std::size_t at = 0;
  for (const char* ratio : {"0.17", "6.24", "0.16", "1.02", "★ 23.5", "1.07", "2.49"}) {
    at = page.find(fmt::format("rays/s | {}× |", ratio), at);
    EXPECT_NE(at, std::string::npos) << ratio;
  }
}

TEST_F(ReportCommand, InABrowserTablesSortByNumberAndNoLabelRuns) {
  if (!shell("chromium --version >/dev/null 2>&1")) {
    GTEST_SKIP() << "chromium is not installed";
  }
  folder.write("probe.html", run("report t.csv -o -").output + R"(<script>
    onload = () => {
      const table = document.querySelector("#overview table");
      const sorted = () => {
        table.querySelector("th:last-child button").click();
        return [...table.tBodies[0].rows].map(row => row.lastChild.textContent).join(" ");
      };
      const fits = document.documentElement.scrollWidth <= innerWidth;
      document.body.textContent = [sorted(), sorted(), "ran " + window.ran, "fits " + fits].join(", ");
    };</script>)");
  ASSERT_TRUE(shell(
      "timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
      "--disable-component-update --user-data-dir=profile --window-size=500,800 "
      "--dump-dom \"file://$PWD/probe.html\" >dom 2>log"))
      << read("log");
  EXPECT_THAT(
      read("dom"),
      HasSubstr("★ 100 10.0 9.00 2.00 1.00, 1.00 2.00 9.00 10.0 ★ 100, ran undefined, fits true"));
}

}  // namespace
}  // namespace peakline::test
