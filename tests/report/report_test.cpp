#include <gmock/gmock.h>

#include "report/markdown.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"
#include "support/records.hpp"
#include "support/units.hpp"

namespace peakline::test {
namespace {

using detail::Colour;
using testing::HasSubstr;
using testing::Not;

std::string terminal_text(const detail::Run& run, Colour colour = Colour::off) {
  return device_report(run.devices[0], run.results, colour);
}

TEST(Terminal, ShowsOurRowBesideTheFastestPeer) {
  EXPECT_EQ(terminal_text(sample_run()),
            "cuda:0  A GPU\n"
            "  132 compute units\n"
            "  benchmark  case              time          rate  of limit   vs best peer  check\n"
            "  scan       i32 2^28  725 us ±1.0%  370 Gitems/s   96% copy  1.20× cub     ok\n"
            "  peers: thrust (1.0), cub (1.0)\n");
}

TEST(Terminal, NamesAWrongPeerAndComparesWithTheNext) {
  detail::Run run = sample_run();
  reject(run.results[2], detail::Status::wrong, "element 3 is 0, not 1");
  EXPECT_THAT(terminal_text(run), HasSubstr("1.24× thrust"));
  EXPECT_THAT(terminal_text(run), HasSubstr("wrong: scan i32 2^28 by cub: element 3 is 0, not 1"));
}

TEST(Terminal, PassesOnNoEscapeButItsOwnColours) {
  detail::Run run = sample_run();
  run.devices[0].name = run.results[0].remark = "\x1b[2J";
  EXPECT_THAT(terminal_text(run), Not(HasSubstr("\x1b")));
  EXPECT_THAT(terminal_text(run, Colour::on), HasSubstr("\x1b[32mok\x1b[0m"));
}

TEST(Markdown, KeepsUsersTextAsText) {
  detail::Run run = sample_run();
  run.label = "<script>\n# *a*";
  run.results[0].remark = "a|b [c](d) _e_ f_g";
  const std::string markdown = write_markdown(run);
  EXPECT_THAT(markdown, HasSubstr(R"(# Peakline run: &lt;script\> \# \*a\*)"));
  EXPECT_THAT(markdown, HasSubstr(R"(| 1.20× cub | ok | a\|b \[c\](d) \_e\_ f_g |)"));
}

TEST(Labels, NameTheNumbersThatDoNotSpeakForThemselves) {
  EXPECT_EQ(detail::case_label({{"type", "f32"}, {"rays", 80'000'000}, {"k", 1024}, {"keep", 0.5}}),
            "f32 80M k=2^10 keep=0.5");
  EXPECT_EQ(detail::case_label({{"bytes", 1 << 30}}), "1 GiB");
}

TEST(Units, AreDecimalForRatesAndBinaryForSizes) {
  EXPECT_EQ(detail::format_rate(3.04e12, "B/s"), "3040 GB/s");
  EXPECT_EQ(detail::format_rate(66.14e12, "FLOP/s"), "66.1 TFLOP/s");
  EXPECT_EQ(detail::format_seconds(999.7e-6), "1.00 ms");
  EXPECT_EQ(detail::format_bytes(1536), "1.50 KiB");
}

}  // namespace
}  // namespace peakline::test
