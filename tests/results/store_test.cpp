#include "results/store/store.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <peakline/error.hpp>

#include "embedded/store_version_1.hpp"
#include "results/formats/json.hpp"
#include "results/simulated_runs.hpp"
#include "results/store/schema.hpp"
#include "support/files.hpp"
#include "support/program.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

using detail::Database;
using detail::Store;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

pid_t start_child(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      work();
    } catch (const Error&) {
      _exit(1);
    }
    _exit(0);
  }
  return child;
}

int status_of_child(pid_t child) {
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

class Stored : public testing::Test {
 public:
  [[nodiscard]] Store store() const { return Store(path); }

  std::int64_t add(const detail::Run& run) const {  // NOLINT(modernize-use-nodiscard)
    return store().add({&run, 1}).front().number;
  }

  void execute(const std::string& sql) const { Database(path, path).execute(sql.c_str()); }

  [[nodiscard]] std::int64_t ask(const char* sql) const {
    return detail::Statement(Database(path, path), sql).only_integer();
  }

  void expect_kept(std::int64_t number, const detail::Run& run) const {
    EXPECT_EQ(detail::write_json({store().load(number)}), detail::write_json({run}));
    EXPECT_EQ(ask("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
  }

  /// Adds a run in a child whose files may grow only a little, and gives its wait status.
  int add_past_the_disks_end(void (*at_the_end)(int)) {
    const detail::Run large =
        SimulatedMachine{.cases = 300, .random = std::mt19937_64(machine.random())}.run();
    const rlim_t size = std::filesystem::file_size(path) + 50'000;
    return status_of_child(start_child([&] {
      const rlimit limit{.rlim_cur = size, .rlim_max = size};
      setrlimit(RLIMIT_FSIZE, &limit);
      static_cast<void>(std::signal(SIGXFSZ, at_the_end));
      add(large);
    }));
  }

  void expect_refused_untouched(const std::string& cause) {
    const std::string before = detail::read_trimmed(path);
    EXPECT_THAT([&] { add(machine.run()); }, ThrowsMessage<Error>(HasSubstr(cause)));
    EXPECT_THAT([&] { return store().list(); }, ThrowsMessage<Error>(HasSubstr(cause)));
    EXPECT_TRUE(detail::read_trimmed(path) == before);
  }

  TemporaryFolder folder;
  std::string path = folder / "store.db";
  SimulatedMachine machine{.cases = 3};
};

TEST_F(Stored, RunsComeBackWholeAndAreAddedOnce) {
  detail::Run run = sample_run();
  run.id = "an id";
  run.label = "'); DROP TABLE runs; --";
  EXPECT_EQ(store().size(), 0U);
  EXPECT_FALSE(std::filesystem::exists(path));
  EXPECT_EQ(add(run), 1);
  const auto again = store().add(std::array{machine.run(), run});
  EXPECT_TRUE(again[0].is_new);
  EXPECT_FALSE(again[1].is_new);
  EXPECT_EQ(again[1].number, 1);
  expect_kept(1, run);
  EXPECT_EQ(ask("SELECT journal_mode = 'delete' FROM pragma_journal_mode"), 1);
}

TEST_F(Stored, RunsAreFoundByNumberLabelIdAndAgeAndNumbersAreNotReused) {
  for (const char* id : {"aaaaaaaa-1", "aaaaaaaa-2", "bbbbbbbb-3", "cccccccc-4"}) {
    detail::Run run = machine.run();
    run.id = id;
    run.label = id[0] == 'a' ? "main" : "";
    add(run);
  }
  store().remove(std::array<std::int64_t, 1>{4});
  EXPECT_EQ(add(machine.run()), 5);
  for (const auto& [name, number] : std::vector<std::pair<std::string, int>>{{"3", 3},
                                                                             {"4", 0},
                                                                             {"last", 5},
                                                                             {"last~1", 3},
                                                                             {"last~4", 0},
                                                                             {"last~-1", 0},
                                                                             {"main", 2},
                                                                             {"", 0},
                                                                             {"aaaaaaaa-1", 1},
                                                                             {"aaaaaaaa", 0},
                                                                             {"BBBBBBBB", 3},
                                                                             {"bbb", 0}}) {
    EXPECT_EQ(store().find(name).value_or(0), number) << name;
  }
  EXPECT_EQ(store().history("b0").at(0).points.size(), 4U);
}

TEST_F(Stored, OldFiguresJoinAHistoryByTheirDate) {
  detail::Run run = machine.run();
  run.started = "2026-01-01T00:00:00Z";
  add(run);
  run.id = "from a table";
  run.started = "2020-01-01T00:00:00Z";
  run.results.resize(1);
  run.results[0].axes = {{"Size", 0.0}, {"Type", "i32"}};
  run.results[0].mode.clear();
  run.results[0].rate.reset();
  add(run);
  const auto histories = store().history("b0");
  ASSERT_EQ(histories.size(), 3U);
  ASSERT_EQ(histories[0].points.size(), 2U);
  EXPECT_EQ(histories[0].points[0].date, run.started);
  EXPECT_EQ(store().history("b0", 1)[0].points.at(0).run, 1);
}

TEST_F(Stored, ARunInProgressKeepsItsEditsAndIsCompletedLater) {
  detail::Run run = machine.run();
  store().save_progress(run, std::span(run.results).first(1), {});
  store().edit(1, [](detail::Run& stored) { stored.label = "edited"; });
  store().save_progress(run, std::span(run.results).first(2), std::array<std::size_t, 1>{1});
  EXPECT_FALSE(store().list()[0].is_finished);
  EXPECT_EQ(store().load(1).results.size(), 2U);
  add(run);
  EXPECT_TRUE(store().list()[0].is_finished);
  run.label = "edited";
  expect_kept(1, run);
}

TEST_F(Stored, EightWritersAtOnceLoseNothing) {
  std::vector<detail::Run> runs(16);
  std::ranges::generate(runs, [&] { return machine.run(); });
  std::vector<pid_t> writers(8);
  for (std::size_t i = 0; i < writers.size(); ++i) {
    writers[i] = start_child([&] {
      for (const detail::Run& run : {runs[i], runs[i + 8]}) {
        store().save_progress(run, std::span(run.results).first(1), {});
        add(run);
      }
    });
  }
  for (const pid_t writer : writers) {
    EXPECT_EQ(status_of_child(writer), 0);
  }
  EXPECT_EQ(store().size(), runs.size());
  for (const detail::Run& run : runs) {
    expect_kept(store().find(run.id).value_or(0), run);
  }
}

TEST_F(Stored, AKillInMidWriteLosesNothingThatWasSaved) {
  const detail::Run saved = machine.run();
  add(saved);
  const auto size = std::filesystem::file_size(path);
  ASSERT_EQ(WTERMSIG(add_past_the_disks_end([](int) { kill(getpid(), SIGKILL); })), SIGKILL);
  ASSERT_GT(std::filesystem::file_size(path), size) << "the write had not begun";
  EXPECT_EQ(store().size(), 1U);
  expect_kept(1, saved);
  EXPECT_EQ(add(machine.run()), 2);
}

TEST_F(Stored, AFullDiskLosesNothingThatWasSaved) {
  const detail::Run saved = machine.run();
  add(saved);
  EXPECT_EQ(WEXITSTATUS(add_past_the_disks_end(SIG_IGN)), 1);
  EXPECT_EQ(store().size(), 1U);
  expect_kept(1, saved);
}

TEST_F(Stored, ByANewerVersionIsRefusedUntouched) {
  add(machine.run());
  execute("PRAGMA user_version = 1000");
  expect_refused_untouched("newer Peakline");
}

TEST_F(Stored, AnotherFileIsRefusedUntouched) {
  execute("CREATE TABLE recipes (name)");
  expect_refused_untouched("another program's database");
  for (const std::string& content : {std::string("x"), std::string(5000, 'x')}) {
    folder.write("store.db", content);
    expect_refused_untouched("some other kind of file");
  }
}

TEST_F(Stored, ByVersionOneIsStillReadAndAddedTo) {
  execute(std::string(embedded::store_version_1));
  const detail::Run run = store().load(store().find("first").value_or(0));
  ASSERT_EQ(run.results.size(), 1U);
  EXPECT_EQ(detail::to_text(run.devices.at(0).annotations), "price=30000");
  EXPECT_THAT(run.results[0].seconds.value_or(detail::Seconds{}).samples,
              ElementsAre(0.25, 0.5, 1));

  detail::Run next = sample_run();
  next.id = "next";
  EXPECT_EQ(add(next), 2);
  EXPECT_THAT(store().history("scan").at(0).values(), ElementsAre(0.5, 725e-6));
}

TEST_F(Stored, AMigrationIsWholeOrNotAtAll) {
  add(machine.run());
  std::vector<const char*> steps(detail::schema_steps().begin(), detail::schema_steps().end());
  const auto version = std::ssize(steps);
  steps.push_back("ALTER TABLE runs ADD COLUMN later DEFAULT 7");
  steps.push_back("not SQL");
  EXPECT_THROW(migrate(Database(path, path), steps), Error);
  EXPECT_EQ(ask("PRAGMA user_version"), version);
  steps.pop_back();
  migrate(Database(path, path), steps);
  EXPECT_EQ(ask("SELECT later FROM runs"), 7);
  EXPECT_EQ(ask("PRAGMA user_version"), version + 1);
}

}  // namespace
}  // namespace peakline::test
