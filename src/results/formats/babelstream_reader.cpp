// BabelStream's text output. Each table in it is a run.

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <peakline/error.hpp>

#include "results/formats/figures.hpp"
#include "results/formats/readers.hpp"
#include "results/formats/text_file.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

std::vector<std::string_view> words_of_line(std::string_view line) {
  constexpr std::size_t most_words = 8;
  std::vector<std::string_view> words;
  for (line = trim(line); !line.empty() && words.size() < most_words;
       line = trim(line.substr(words.back().size()))) {
    words.push_back(line.substr(0, line.find_first_of(" \t")));
  }
  return words;
}

bool is_table_header(std::string_view line) {
  return trim(line).starts_with("Function") && line.find("Min (sec)") != std::string_view::npos;
}

bool is_kernel_row(const std::vector<std::string_view>& words) {
  const auto kernels = {"Copy", "Mul", "Add", "Triad", "Dot", "Nstream"};
  return !words.empty() && std::ranges::count(kernels, words[0]) != 0 &&
         (words.size() == 1 || parse_number<double>(words[1]));
}

/// What is printed above a table.
struct Preamble {
  Result blank = imported_result("", unknown_device, "babelstream");
  DeviceRecord device = imported_device(std::string(unknown_device), "");
  std::size_t first_line = 0;

  void read(std::string_view line, const std::vector<std::string_view>& words) {
    const std::string value = std::string(trim(line.substr(line.find(':') + 1)));
    if (line.starts_with("Version:")) {
      blank.implementation_version = short_name(value);
    } else if (line.starts_with("Implementation:")) {
      blank.implementation = short_name(value);
    } else if (line.starts_with("Precision:")) {
      set(blank.axes, "precision", short_name(value));
    } else if (line.starts_with("Array size:") && words.size() >= 4) {
      set(blank.axes, "array_" + short_name(words[3]), value_of_text(short_name(words[2])));
    } else if (line.starts_with("Running ") && words.size() == 4 && words[3] == "times") {
      set(blank.counters, "repetitions", value_of_text(short_name(words[2])));
    } else if (line.starts_with("Driver:")) {
      add_fact(device, "driver", value);
    } else if (line.starts_with("Using ") && words.size() > 3 && words[2] == "device") {
      blank.device = device.id = short_name(lower_case(words[1])) + ":0";
      device.name = line.substr(static_cast<std::size_t>(words[3].data() - line.data()));
    } else if (line.starts_with("Validation failed") || line.starts_with("FAILED validation")) {
      reject(blank, Status::wrong, short_name(line));
    }
  }
};

/// The times have too few digits to stand for the kernel, so they are counters.
Result result_of_kernel(Result result, const std::vector<std::string_view>& words,
                        const std::string& unit, std::size_t line) {
  const auto is_number = [](std::string_view word) {
    return parse_number<double>(word).has_value();
  };
  if (words.size() != 5 || !std::all_of(words.begin() + 1, words.end(), is_number)) {
    throw InvalidArgument(fmt::format(
        "line {}: {} lacks a rate and three times; was the log cut short?", line, words[0]));
  }
  result.benchmark = words[0];
  set(result.counters, "min_seconds", value_of_text(words[2]));
  set(result.counters, "max_seconds", value_of_text(words[3]));
  set(result.counters, "mean_seconds", value_of_text(words[4]));
  if (result.status == Status::ok) {
    set_figure(result, {.value = parse_number<double>(words[1]).value_or(0),
                        .unit = unit,
                        .better = {},
                        .samples = {}});
  }
  return result;
}

}  // namespace

bool is_babelstream_log(std::string_view text) {
  while (!text.empty()) {
    if (is_table_header(take_line(text))) {
      return true;
    }
  }
  return false;
}

std::vector<Run> read_babelstream_log(std::string_view text) {
  std::vector<Run> runs;
  std::vector<std::size_t> without_figures;
  Preamble next;
  Result blank;
  std::string unit;  // empty outside a table
  const auto end_preamble = [&] {
    if (next.first_line != 0) {
      without_figures.push_back(next.first_line);
    }
    next = {};
  };
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim(take_line(text));
    const std::vector<std::string_view> words = words_of_line(line);
    if (line == "BabelStream" || line == "GPU-STREAM") {
      end_preamble();
      next.first_line = number;
      unit.clear();
    } else if (is_table_header(line) && words.size() > 1) {
      runs.emplace_back(imported_run("babelstream")).devices = {next.device};
      blank = next.blank;
      unit = short_name(words[1]);
      next.first_line = next.first_line != 0 ? next.first_line : number;
      end_preamble();
    } else if (!unit.empty() && is_kernel_row(words)) {
      if (runs.back().results.empty() && !without_figures.empty()) {
        without_figures.pop_back();
      }
      add_result(runs.back(), result_of_kernel(blank, words, unit, number));
    } else {
      next.read(line, words);
    }
  }
  end_preamble();
  std::erase_if(runs, [](const Run& run) { return run.results.empty(); });
  for (std::size_t i = 0; i < without_figures.size() && !runs.empty(); ++i) {
    add_note(runs.front(), fmt::format("the run at line {} has no figures", without_figures[i]));
  }
  return runs;
}

}  // namespace peakline::detail
