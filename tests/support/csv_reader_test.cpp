#include "support/csv_reader.hpp"

#include <gmock/gmock.h>

#include <peakline/error.hpp>
#include <random>
#include <sstream>

namespace peakline::test {
namespace {

using detail::CsvReader;
using testing::ElementsAre;
using testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

/// The numbers in the columns a and b, row after row.
std::vector<double> numbers_in(const std::string& content) {
  std::istringstream input(content);
  CsvReader table(input, "t.csv", {"a", "b"}, 0, CsvReader::Spaces::may_separate);
  std::vector<double> numbers;
  while (table.next_row()) {
    numbers.push_back(table.number(table.column("a")));
    numbers.push_back(table.number(table.column("b")));
  }
  return numbers;
}

std::string refusal_of(const std::string& content) {
  try {
    return "read " + testing::PrintToString(numbers_in(content));
  } catch (const InvalidArgument& error) {
    return error.what();
  }
}

std::string utf16(std::u16string_view text, bool is_big_endian = false) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(is_big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(is_big_endian ? unit : unit >> 8U);
  }
  return bytes;
}

/// One table, as different programs save it.
std::vector<std::string> spellings() {
  return {"a,b\n1.5,-2\n3,4000.25\n",
          "a,b\n1.5,-2\n3,4000.25",
          "\xEF\xBB\xBF\"a\",\"b\"\r\n\"1.5\",\"-2\"\r\n\"3\",\"4,000.25\"\r\n",
          "a,b\r1.5,-2\r3,4000.25\r",
          "sep=;\nA;B\n1,5;-2\n3;4.000,25\n",
          "a;b\n1.5;-2\n3;4'000.25\n",
          "a,b\n\"1,5\",\u22122\n+3,\"4\u00A0000,25\"\n",
          "a\tb\n1,5\t-2\n3\t4,00025E+03\n",
          "# a b\n1.5e+00 -2.0e+00\n3.0e+00 4.00025e+03\n",
          "For a, or b or both\n    a       b\n  1.5 \t    -2 \n\n# more\n  a b\n    3 4000.25\n",
          "a|b\n1.5|-2\n3|4000.25\n",
          "Rays, \"draft\",\n,,\n\n B , note, A \n-2,, 1.5\n\n,,\n4000.25, \"x,\n\"\"y\"\"\",3,\n",
          "# a,b\n1.5,-2\n# more, and more, to come\na,b\n3,4000.25\n",
          utf16(u"\uFEFFa\tb\r\n1,5\t\u22122\r\n3\t4000,25\r\n"),
          utf16(u"\uFEFFa,b\n1.5,-2\n3,4000.25\n", true),
          utf16(u"a,b\n1.5,-2\n3,4000.25\n")};
}

TEST(CsvReader, ReadsATableHoweverItWasSaved) {
  for (const std::string& content : spellings()) {
    EXPECT_THAT(numbers_in(content), ElementsAre(1.5, -2, 3, 4000.25)) << content;
  }
}

TEST(CsvReader, GivesTextInUtf8WithoutItsQuotes) {
  std::istringstream input(utf16(u"\uFEFFa\n\"\u00E9,\"\"\r\n\u20AC\U0001F600\"\n"));
  CsvReader table(input, "t.csv", {"a"});
  ASSERT_TRUE(table.next_row());
  EXPECT_EQ(table.text(0), "\u00E9,\"\n\u20AC\U0001F600");
  EXPECT_FALSE(table.next_row());
}

TEST(CsvReader, NamesThePlaceAndTheCauseOfWhatItRefuses) {
  for (const auto& [content, cause] :
       Cases{{"", "t.csv: there is no header"},
             {"1,2\n", "must name the columns a,b"},
             {"title\na;c\n", "row 2: the header lacks b"},
             {"a,b,A\n1,2,3\n", "two columns are named 'a'"},
             {"title\n\na,b\n1,2\n\n3,x\n", "t.csv, row 6, column b: 'x' is not a number"},
             {"a,b\n1\n", "row 2, column b: an empty cell is not a number"},
             {"a,b\n#N/A,1\n", "'#N/A' is not a number"},
             {"a,b\n+-1,1\n", "'+-1' is not a number"},
             {"a,b\n1.2.3,1\n", "'1.2.3' is not a number"},
             {"a,b\n1 2,1\n", "'1 2' is not a number"},
             {"a,b\n1," + std::string(39, 'x') + "\u20AC\n", "xx...' is not a number"},
             {"a,b\n1,5,2,5\n", "row 2: it has 4 cells and the header has 2"},
             {"a,b\n1,\"2\n3,4\n", "row 2: a quote opens here"},
             {"a;b\n1,5;2.5\n", "column b: '2.5' has '.' where earlier numbers have ','"},
             {"a,b\n\"1,234\",2\n", "row 2, column a: '1,234' could have decimals or thousands"},
             {"a;b\n1.234;2\n", "could have decimals or thousands"},
             {"PK\3\4", "save the sheet as CSV"},
             {std::string("a,b\n1,2\0\n", 9), "row 2: it holds a zero byte"},
             {utf16(u"\uFEFFa,b\n") + "1", "middle of a UTF-16 character"}}) {
    EXPECT_THAT(refusal_of(content), HasSubstr(cause));
  }
}

TEST(CsvReader, LetsALaterNumberSettleTheDecimalMark) {
  EXPECT_THAT(numbers_in("a\tb\n1,234\t2\n0,5\t1\n"), ElementsAre(1.234, 2, 0.5, 1));
}

TEST(CsvReader, TakesRowsUpToItsLimit) {
  const std::string longest = "a,b,c\n1,2," + std::string(CsvReader::longest_row - 4, 'c');
  EXPECT_THAT(numbers_in(longest + "\n"), ElementsAre(1, 2));
  EXPECT_THAT(refusal_of(longest + "c\n"), HasSubstr("row 2: it is longer than the limit"));
  EXPECT_THAT(refusal_of("a,b\n\"" + std::string(2 * CsvReader::longest_row, '\n')),
              HasSubstr("is a quote left open?"));
}

TEST(CsvReader, CountsRowsRightlyWhereverItsBlocksEnd) {
  // Rows of five bytes put the end of some block between each CR and LF.
  std::string content = "a,b\r\n";
  for (int row = 0; row < 70'000; ++row) {
    content += "1,2\r\n";
  }
  EXPECT_THAT(refusal_of(content + "x,2\r\n"), HasSubstr("row 70002, column a"));
}

TEST(CsvReader, ReadsOrRefusesEveryMutationOfAGoodFile) {
  std::mt19937 random(1);  // NOLINT(*-random-generator-seed): the same inputs every time
  constexpr std::string_view meaningful = "\",;\t\r\n.-e# \xFF";
  int read = 0;
  int refused = 0;
  for (const std::string& good : spellings()) {
    for (int trial = 0; trial < 200; ++trial) {
      std::string content = good;
      for (auto edits = 1 + random() % 3; edits > 0; --edits) {
        const char byte = random() % 2 == 0 ? meaningful[random() % meaningful.size()]
                                            : static_cast<char>(random());
        const std::size_t at = random() % (content.size() + 1);
        const std::size_t removed = random() % 8 == 0 ? content.size() : random() % 3;
        content.replace(at, removed, random() % 3, byte);
      }
      const std::string outcome = refusal_of(content);
      ASSERT_THAT(outcome, testing::AnyOf(testing::StartsWith("read "), HasSubstr("t.csv")));
      ++(outcome.starts_with("read ") ? read : refused);
    }
  }
  EXPECT_GT(read, 100);
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace peakline::test
