// The commands that the README and the docs show.

#include <gmock/gmock.h>

#include <filesystem>
#include <iomanip>
#include <sstream>

#include "cli/options.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace peakline::test {
namespace {

/// Lines of the shell's code blocks, and the spans of code in the text that show an option.
std::vector<std::string> code_in(const std::string& page) {
  std::vector<std::string> pieces;
  bool is_in_block = false;
  bool is_continued = false;
  for (const std::string_view line : detail::split(page, '\n')) {
    if (detail::trim(line).starts_with("```")) {
      is_in_block = detail::trim(line) == "```sh";
    } else if (is_in_block || line.starts_with("$ ")) {
      std::string& piece = is_continued ? pieces.back() : pieces.emplace_back();
      is_continued = line.ends_with('\\');
      piece += line.substr(0, line.size() - (is_continued ? 1 : 0));
    } else {
      const std::vector<std::string_view> parts = detail::split(line, '`');
      for (std::size_t i = 1; i + 1 < parts.size(); i += 2) {
        if (parts[i].find(" -") != std::string_view::npos) {
          pieces.emplace_back(parts[i]);
        }
      }
    }
  }
  return pieces;
}

/// The words after the program's name, up to a comment or the shell's next step.
std::vector<std::string> arguments_in(const std::string& code) {
  std::istringstream input(code);
  std::vector<std::string> arguments;
  bool is_named = false;
  std::string word;
  while (input >> std::ws >> std::quoted(word, input.peek() == '\'' ? '\'' : '"') && word != "#") {
    if (!is_named) {
      is_named =
          word == "peakline" || word.ends_with("build/peakline") || word.ends_with("bin/peakline");
    } else if (word == "|" || word == "||" || word == "&&" || word == ">") {
      break;
    } else {
      arguments.push_back(word);
    }
  }
  return arguments;
}

TEST(Manual, ShowsOnlyCommandsAndOptionsThatTheProgramHas) {
  const std::filesystem::path root = PEAKLINE_SOURCE_DIR;
  if (!std::filesystem::exists(root / "docs")) {
    GTEST_SKIP() << "the sources are not on this machine";
  }
  std::vector<std::filesystem::path> pages{root / "README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(root / "docs")) {
    if (entry.path().extension() == ".md") {
      pages.push_back(entry.path());
    }
  }
  std::size_t commands = 0;
  for (const std::filesystem::path& page : pages) {
    for (const std::string& code : code_in(detail::read_trimmed(page))) {
      const std::vector<std::string> arguments = arguments_in(code);
      if (arguments.empty() || code.starts_with("python")) {  // a script may be given its path
        continue;
      }
      ++commands;
      EXPECT_NO_THROW(static_cast<void>(parse_command_line(arguments, detail::peakline_program())))
          << page.filename() << ": " << code;
    }
  }
  EXPECT_GT(commands, 50U);
}

}  // namespace
}  // namespace peakline::test
