#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <list>
#include <peakline/error.hpp>
#include <peakline/version.hpp>

#include "support/text.hpp"

namespace peakline::detail {

struct Command::Node {
  CLI::App* app = nullptr;
  Action action;
  std::string* store = nullptr;
  std::list<Node> children;
};

namespace {

/// CLI11's own range check lets NaN through.
template <class Number>
CLI::Option* within(CLI::Option* option, Number least, Number most) {
  return option->check([=](const std::string& text) {
    const auto number = parse_number<Number>(text);
    return number && *number >= least && *number <= most
               ? ""
               : fmt::format("'{}' is not a number from {} to {}", text, least, most);
  });
}

/// A bare 0.05 could mean 5% or 0.05%, so it is refused rather than guessed at.
double parse_percent(std::string_view option, std::string_view text, double most) {
  const bool has_sign = text.ends_with('%');
  const double percent =
      parse_number<double>(trim(text.substr(0, text.size() - (has_sign ? 1 : 0)))).value_or(-1);
  if (const bool is_in_range = percent >= 0 && percent <= most; !is_in_range) {
    throw InvalidArgument(fmt::format("{}: '{}' is not a percentage up to {}%, such as 5 or 2.5%",
                                      option, text, most));
  }
  if (!has_sign && percent > 0 && percent < 1) {
    throw InvalidArgument(
        fmt::format("{}: write {:g}% or {}%, whichever is meant", option, 100 * percent, text));
  }
  return percent;
}

/// The innermost command that was named. It is given the `--store` of those around it.
const Command::Node& chosen_command(const Command::Node& program) {
  const Command::Node* node = &program;
  while (true) {
    const auto child = std::ranges::find_if(
        node->children, [](const Command::Node& candidate) { return candidate.app->parsed(); });
    if (child == node->children.end()) {
      return *node;
    }
    if (node->store != nullptr && child->store != nullptr && child->store->empty()) {
      *child->store = *node->store;
    }
    node = &*child;
  }
}

/// Or asks the program itself for its help or version. Only `--store` can stand before a command.
bool names_a_command(const CLI::App& program, const std::vector<std::string>& words) {
  std::size_t first = 0;
  while (first < words.size() && split(words[first], '=').front() == "--store") {
    first += words[first] == "--store" ? 2U : 1U;
  }
  if (first >= words.size()) {
    return false;
  }
  const std::string& word = words[first];
  const auto is_named = [&](const CLI::App* command) { return command->get_name() == word; };
  return word == "-h" || word == "--help" || word == "--version" ||
         !program.get_subcommands(is_named).empty();
}

/// CLI11 would list the words that it did not expect; this names the first, and its nearest match.
void refuse_unknown_words(const CLI::App& program, const CLI::App& command) {
  const std::vector<std::string> unknown = program.remaining(true);
  if (unknown.empty()) {
    return;
  }
  std::vector<std::string> known;
  for (const CLI::App* subcommand : command.get_subcommands({})) {
    known.push_back(subcommand->get_name());
  }
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) {
      known.push_back("--" + name);
    }
  }
  const std::string nearest = suggestion(split(unknown.front(), '=').front(), known);
  throw InvalidArgument("'" + unknown.front() + "' is not understood" +
                        (nearest.empty() ? "; see --help" : nearest));
}

}  // namespace

Option Option::required() const { return Option(option_->required()); }
Option Option::excludes(Option other) const { return Option(option_->excludes(other.option_)); }
Option Option::shows_default() const { return Option(option_->capture_default_str()); }

Option Option::one_of(const std::vector<std::string>& choices) const {
  return Option(option_->check(CLI::IsMember(choices)));
}

Command Command::add_command(const char* name, const char* help) const {
  node_->app->require_subcommand(0, 1);
  Node& child = node_->children.emplace_back();
  child.app = node_->app->add_subcommand(name, help);
  return Command(child);
}

void Command::set_action(Action action) const { node_->action = std::move(action); }

Option Command::text(const char* names, std::string& value, const char* value_name,
                     const char* help) const {
  return Option(node_->app->add_option(names, value, help)->type_name(value_name));
}

Option Command::text(const char* names, const std::function<void(const std::string&)>& when_given,
                     const char* value_name, const char* help) const {
  return Option(
      node_->app->add_option_function<std::string>(names, when_given, help)->type_name(value_name));
}

Option Command::texts(const char* names, std::vector<std::string>& values, const char* value_name,
                      const char* help) const {
  CLI::Option* option = node_->app->add_option(names, values, help)->type_name(value_name);
  return Option(option->allow_extra_args(option->get_positional()));
}

Option Command::number(const char* names, std::size_t& value, std::size_t least, std::size_t most,
                       const char* value_name, const char* help) const {
  return Option(
      within(node_->app->add_option(names, value, help), least, most)->type_name(value_name));
}

Option Command::number(const char* names, double& value, double least, double most,
                       const char* value_name, const char* help) const {
  return Option(
      within(node_->app->add_option(names, value, help), least, most)->type_name(value_name));
}

Option Command::percent(const char* name, double& share, double most, const char* help) const {
  const auto store = [=, &share](const std::string& given) {
    share = parse_percent(name, given, most) / 100;
  };
  return text(name, store, "PERCENT", help);
}

Option Command::flag(const char* names, bool& value, const char* help) const {
  return Option(node_->app->add_flag(names, value, help));
}

Option Command::flag(const char* names, std::function<void()> when_given, const char* help) const {
  return Option(node_->app->add_flag_callback(names, std::move(when_given), help));
}

Option Command::output(const char* names, std::string& path, const std::string& format) const {
  return text(names, path, "FILE",
              ("Write " + format + " to FILE, or to standard output for -").c_str());
}

Option Command::store(std::string& path) const {
  node_->store = &path;
  return text("--store", path, "FILE",
              "The store of runs; the default is $PEAKLINE_STORE, or in the XDG data folder");
}

Action parse_command_line(std::vector<std::string> words, const Program& description) {
  CLI::App app(description.summary, description.name);
  app.set_version_flag("--version", "peakline " + std::string(version()));
  app.allow_extras();
  Command::Node program;
  program.app = &app;
  std::string store;
  Command(program).store(store);
  description.declare(Command(program));

  if (!description.default_command.empty() && !names_a_command(app, words)) {
    words.insert(words.begin(), description.default_command);
  }
  std::ranges::reverse(words);  // as CLI11 takes them
  try {
    app.parse(words);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    return [text = text.str()](Console& console) {
      console.print(text);
      return EXIT_SUCCESS;
    };
  } catch (const CLI::ParseError& error) {
    throw InvalidArgument(std::string(error.what()) + "; see --help");
  }
  const Command::Node& command = chosen_command(program);
  refuse_unknown_words(app, *command.app);
  if (!command.action) {
    throw InvalidArgument("name a command, such as `peakline run`; see --help");
  }
  return command.action;
}

}  // namespace peakline::detail
