#pragma once

// How a command declares its options. CLI11 is slow to compile, so only command_line.cpp sees it.

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/console.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's
class App;
class Option;
}  // namespace CLI

namespace peakline::detail {

/// Does a command's work, and gives its exit status.
using Action = std::function<int(Console&)>;

// NOLINTBEGIN(modernize-use-nodiscard): the results are for chaining, and most calls need none

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option required() const;
  Option one_of(const std::vector<std::string>& choices) const;
  Option excludes(Option other) const;
  Option shows_default() const;

 private:
  CLI::Option* option_;
};

/// `names` is "-o,--output" for an option, and a bare word for a positional argument.
class Command {
 public:
  struct Node;

  explicit Command(Node& node) : node_(&node) {}

  Command add_command(const char* name, const char* help) const;

  /// Makes this command call `function`, and gives the options that it will be called with.
  template <class Options>
  Options& calls(int (*function)(const Options&, Console&)) const {
    const auto options = std::make_shared<Options>();
    set_action([=](Console& console) { return function(*options, console); });
    return *options;
  }

  Option text(const char* names, std::string& value, const char* value_name,
              const char* help) const;
  Option text(const char* names, const std::function<void(const std::string&)>& when_given,
              const char* value_name, const char* help) const;

  /// Any number of positional arguments, or an option that may be repeated with one value each.
  Option texts(const char* names, std::vector<std::string>& values, const char* value_name,
               const char* help) const;

  Option number(const char* names, std::size_t& value, std::size_t least, std::size_t most,
                const char* value_name, const char* help) const;
  Option number(const char* names, double& value, double least, double most, const char* value_name,
                const char* help) const;

  /// Takes `5` or `5%`, up to `most` percent, and stores 0.05.
  Option percent(const char* name, double& share, double most, const char* help) const;

  Option flag(const char* names, bool& value, const char* help) const;
  Option flag(const char* names, std::function<void()> when_given, const char* help) const;

  /// A file to write, or `-`.
  Option output(const char* names, std::string& path, const std::string& format) const;
  Option json(std::string& path) const { return output("--json", path, "JSON"); }

  /// `--store`, which may also stand before this command's name. `path` stays empty without it.
  Option store(std::string& path) const;

 private:
  void set_action(Action action) const;

  Node* node_;
};

// NOLINTEND(modernize-use-nodiscard)

struct Program {
  std::string name;
  std::string summary;
  void (*declare)(Command program) = nullptr;  ///< adds the commands
  std::string default_command;                 ///< empty if one must be named
};

/// What the arguments ask for. Bad ones throw InvalidArgument.
[[nodiscard]] Action parse_command_line(std::vector<std::string> words, const Program& description);

}  // namespace peakline::detail
