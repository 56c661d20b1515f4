#include <fmt/format.h>
#include <gmock/gmock.h>

#include "results/fixtures.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

namespace peakline::test {
namespace {

using testing::HasSubstr;

class Exchange : public testing::Test {
 protected:
  Exchange() {
    folder.write("table.csv", std::string(embedded::table_csv));
    folder.write("stream.log", std::string(embedded::babelstream_txt));
  }

  [[nodiscard]] Outcome run(const std::string& arguments, const char* store = "store.db") const {
    return run_program(fmt::format("{} --store {}", arguments, store),
                       fmt::format("cd '{}';", (folder / "").string()));
  }

  TemporaryFolder folder;
};

TEST_F(Exchange, StoresAFileOnceAndSaysWhatWasNotAResult) {
  const Outcome first = run("import table.csv stream.log");
  EXPECT_EQ(first.status, 0);
  EXPECT_THAT(first.output,
              HasSubstr("table.csv: stored as run 1: 4 results (1 skipped) on 2 devices"));
  EXPECT_THAT(first.errors, HasSubstr("stream.log: the run at line 14 has no figures"));
  const Outcome again = run("import - --label late <table.csv");
  EXPECT_EQ(again.output, "standard input: already stored as run 1");
  EXPECT_THAT(again.errors, HasSubstr("left as it was"));
}

TEST_F(Exchange, StoresNothingIfAnyFileOrOptionIsBad) {
  folder.write("bad.csv", "benchmark,seconds\na,1\nb,slow\n");
  for (const char* arguments :
       {"bad.csv", "absent.csv", ".", "--date 1/2/2026", "--as ray=a", "--as ''"}) {
    EXPECT_EQ(run(std::string("import table.csv ") + arguments).status, 2) << arguments;
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "store.db"));
}

TEST_F(Exchange, DatesLabelsAndRenamesWhatItImports) {
  ASSERT_EQ(run("import table.csv --date 2020-05-06 --label old --as rays=ray.fire").status, 0);
  const detail::Run old = runs_in(run("export old").output).at(0);
  EXPECT_EQ(old.started, "2020-05-06T00:00:00Z");
  EXPECT_EQ(old.results.at(0).benchmark + ' ' + old.results.at(3).benchmark, "ray.fire power");
  EXPECT_TRUE(old.results[0].axes.empty());
  ASSERT_EQ(run("import stream.log --as stream").status, 0);
  const detail::Result triad = runs_in(run("export 2").output).at(0).results.at(1);
  EXPECT_EQ(triad.benchmark, "stream");
  EXPECT_THAT(detail::to_text(triad.axes), HasSubstr("original_name=Triad"));
}

TEST_F(Exchange, CarriesRunsToAnotherStoreWithoutLoss) {
  folder.write("ours.json", std::string(embedded::peakline_json));
  ASSERT_EQ(run("import ours.json table.csv").status, 0);
  ASSERT_EQ(run("export 1 2 -o both.json").status, 0);
  ASSERT_EQ(run("import both.json", "other.db").status, 0);
  EXPECT_EQ(run("export 1 2", "other.db").output, run("export ours.json table.csv").output);
}

TEST_F(Exchange, KeepsLabelsAsTextInCsvAndMarkdown) {
  ASSERT_EQ(run("export table.csv -o out.csv").status, 0);
  EXPECT_THAT(detail::read_trimmed(folder / "out.csv"), HasSubstr(",'=1+1,"));
  const std::string markdown = run("export table.csv --format md").output;
  EXPECT_THAT(markdown, HasSubstr("| a\\|b | 12.5 ms | 6.40 Grays/s |"));
  EXPECT_THAT(markdown, HasSubstr("| &lt;script\\> |"));
}

TEST_F(Exchange, SaysWhatAFormatCannotHoldAndReplacesNoInput) {
  EXPECT_THAT(run("export table.csv --format gbench").errors, HasSubstr("left out: 2 of 4"));
  EXPECT_THAT(run("export stream.log --format nvbench").errors, HasSubstr("holds one run"));
  ASSERT_EQ(run("import stream.log").status, 0);
  EXPECT_THAT(run("export 1 --format nvbench").errors, HasSubstr("this run has none"));
  EXPECT_EQ(run("export table.csv -o table.csv").status, 2);
  EXPECT_THAT(run("export 1 -o page.html").errors, HasSubstr("`peakline report`"));
  EXPECT_EQ(run("export 1 -o store.db").status, 2);
  EXPECT_EQ(run("export 1 table.csv").status, 0);
}

}  // namespace
}  // namespace peakline::test
