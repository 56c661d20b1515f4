#include "cli/console.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "support/files.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

bool is_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

/// A reader that has gone must not cost the run its result files.
void write_or_drop(int descriptor, std::string_view text) {
  static_cast<void>(write_all(descriptor, text));
}

}  // namespace

Console::Console()
    : output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)), tables_(output_) {
  dup2(STDERR_FILENO, STDOUT_FILENO);
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // the write fails instead, and says why
}

void Console::reserve_output_for_document() { tables_ = STDERR_FILENO; }

void Console::print(std::string_view table_text) {
  clear_progress();
  write_or_drop(tables_, table_text);
}

bool Console::print_document(std::string_view document) const {
  return write_all(output_, document);
}

Colour Console::colour() const {
  const char* no_colour = std::getenv("NO_COLOR");
  return may_colour_ && is_terminal(tables_) && (no_colour == nullptr || *no_colour == '\0')
             ? Colour::on
             : Colour::off;
}

void Console::notice(std::string_view text) {
  if (!is_hushed_) {
    warn(text);
  }
}

void Console::warn(std::string_view text) {
  clear_progress();
  write_or_drop(STDERR_FILENO, fmt::format("peakline: {}\n", single_line(text)));
}

void Console::show_progress(std::size_t done, std::size_t total, std::string_view activity) {
  if (is_hushed_ || !is_terminal(STDERR_FILENO)) {
    return;
  }
  constexpr std::size_t bar_width = 24;
  const std::string line = fmt::format(
      "[{:<{}}] {}/{} {}", std::string(bar_width * done / std::max(total, done + 1), '#'),
      bar_width, done + 1, total, single_line(activity));
  winsize window{};
  const bool knows_width = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col != 0;
  write_or_drop(STDERR_FILENO,
                "\r\x1b[K" + line.substr(0, (knows_width ? window.ws_col : 80U) - 1));
  shows_progress_ = true;
}

void Console::clear_progress() {
  if (shows_progress_) {
    write_or_drop(STDERR_FILENO, "\r\x1b[K");
    shows_progress_ = false;
  }
}

}  // namespace peakline::detail
