// The runs that come with the program, whichever they are and whatever their figures.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "results/cluster/judge.hpp"
#include "results/formats/json.hpp"
#include "results/store/references.hpp"
#include "support/program.hpp"

namespace peakline::test {
namespace {

using testing::HasSubstr;

class References : public testing::Test {
 protected:
  static constexpr const char* h100 = "reference:h100-cuda";

  [[nodiscard]] Outcome run(const std::string& arguments) const {
    return run_program(arguments + " --store store.db",
                       fmt::format("cd '{}';", (folder / "").string()));
  }

  /// The reference as a user's third GPU would measure it, but for one benchmark at half the speed.
  static detail::Run users_run(const std::string& halved) {
    detail::Run made = detail::load_reference(h100);
    made.id = "the user's";
    made.findings.clear();
    detail::set(made.system, "host", "their-host");
    detail::set(made.devices.at(0).facts, "uuid", "GPU-theirs");
    made.devices[0].id = "cuda:2";
    for (detail::Result& result : made.results) {
      result.device = "cuda:2";
      if (result.benchmark == halved && result.seconds && result.rate) {
        result.seconds->median *= 2;
        result.seconds->ci_low *= 2;
        result.seconds->ci_high *= 2;
        result.rate->value /= 2;
      }
    }
    return made;
  }

  [[nodiscard]] Outcome compare(const detail::Run& users) const {
    folder.write("users.json", detail::write_json({users}));
    return run(fmt::format("compare {} users.json", h100));
  }

  static detail::Finding expect(detail::Run users) {
    detail::judge_against(detail::load_reference(h100), h100, 0.1, users);
    return users.findings.at(0);
  }

  TemporaryFolder folder;
};

TEST_F(References, AreListedAndNameNoMachine) {
  const Outcome listed = run("runs --references");
  EXPECT_THAT(listed.output, HasSubstr(h100));
  for (const std::string& name : detail::reference_names()) {
    EXPECT_THAT(listed.output, HasSubstr(name));
    const detail::Run reference = detail::load_reference(name);
    EXPECT_EQ(detail::find(reference.system, "host"), nullptr) << name;
    ASSERT_EQ(reference.devices.size(), 1U) << name;
    EXPECT_EQ(detail::find(reference.devices[0].facts, "uuid"), nullptr) << name;
    EXPECT_TRUE(std::ranges::none_of(reference.results, detail::is_finding)) << name;
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "store.db"));
}

TEST_F(References, ServeWhereverARunIsRead) {
  EXPECT_THAT(run(fmt::format("export {} --format csv", h100)).output, HasSubstr("peak.copy"));
  const Outcome cpu = run(fmt::format("run peak.launch -d cpu --quick --expect {}", h100));
  EXPECT_EQ(cpu.status, 1);
  EXPECT_THAT(cpu.output, HasSubstr(fmt::format("fails against {}, which has none", h100)));
  EXPECT_THAT(run(fmt::format("runs delete {}", h100)).errors, HasSubstr("cannot be changed"));
}

TEST_F(References, AreBaselinesOfReports) {
  folder.write("one.csv", "benchmark,seconds\na,1\n");
  const Outcome page = run(fmt::format("report one.csv --baseline {} -o -", h100));
  EXPECT_EQ(page.status, 0);
  EXPECT_THAT(page.output, HasSubstr("H100"));
}

TEST_F(References, RefuseAnUnknownNameWithTheKnownOnes) {
  for (const char* name : {"reference:h100", "reference:", "reference:../references/h100-cuda"}) {
    const Outcome refused = run(fmt::format("export {}", name));
    EXPECT_EQ(refused.status, 2) << name;
    EXPECT_THAT(refused.errors, testing::AllOf(HasSubstr("no reference run"), HasSubstr(h100)));
  }
}

TEST_F(References, FailASlowGpuOfAnotherHostAndNumber) {
  const detail::Run users = users_run("peak.copy");
  const Outcome compared = compare(users);
  EXPECT_EQ(compared.status, 1);
  EXPECT_THAT(compared.output, testing::ContainsRegex("cuda:2 +peak.copy [^\n]*slower"));
  EXPECT_TRUE(expect(users).fails);
}

TEST_F(References, DoNotBlameAGpuForItsHost) {
  detail::Run users = users_run("peak.transfer");
  const Outcome compared = compare(users);
  EXPECT_EQ(compared.status, 0);
  EXPECT_THAT(compared.output, HasSubstr("depends on the host"));
  EXPECT_FALSE(expect(users).fails);
  EXPECT_THAT(expect(users).advice, HasSubstr("not judged"));

  std::erase_if(users.results, [](const auto& one) { return one.benchmark != "peak.transfer"; });
  EXPECT_THAT(expect(users).text, HasSubstr("at 50.0%"));
  EXPECT_THAT(compare(users).output, HasSubstr("more, which --md and --json list"));
}

}  // namespace
}  // namespace peakline::test
