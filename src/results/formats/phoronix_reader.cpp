// The Phoronix Test Suite's composite.xml. Each system is a run.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <set>

#include "results/formats/base_unit.hpp"
#include "results/formats/dates.hpp"
#include "results/formats/figures.hpp"
#include "results/formats/formats.hpp"
#include "results/formats/readers.hpp"
#include "results/statistics.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

constexpr std::string_view whole_system = "system";

/// "Processor: X, Disk: Y, Z": a comma may be within a value.
void add_listed_facts(std::string_view list, Fields& facts) {
  std::string name = "description";
  std::string value;
  const auto finish = [&] {
    if (!value.empty()) {
      set(facts, name, value);
    }
  };
  for (const std::string_view part : split(list, ',')) {
    const std::size_t colon = part.find(": ");
    if (colon == std::string_view::npos || facts.size() >= most_fields) {
      value.append(value.empty() ? "" : ",").append(part);
      continue;
    }
    finish();
    name = lower_case(trim(part.substr(0, colon)));
    std::ranges::replace_if(name, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
    name = name == "processor" ? "cpu" : name;
    value = trim(part.substr(colon + 1));
  }
  finish();
}

Run run_of_system(const pugi::xml_node& system, std::string label, const std::string& file_date) {
  Run run = imported_run("phoronix");
  run.label = std::move(label);
  run.started = parse_date(system.child_value("TimeStamp")).value_or(file_date);
  add_listed_facts(system.child_value("Hardware"), run.system);
  add_listed_facts(system.child_value("Software"), run.system);
  if (const std::string notes = system.child_value("Notes"); !notes.empty()) {
    set(run.system, "notes", notes);
  }
  return run;
}

/// A file that compares graphics cards in one machine is about the cards.
void name_devices(std::vector<Run>& runs) {
  std::set<std::string> processors;
  std::set<std::string> cards;
  for (const Run& run : runs) {
    processors.insert(field_text(run.system, "cpu"));
    cards.insert(field_text(run.system, "graphics"));
  }
  for (Run& run : runs) {
    const std::string name =
        field_text(run.system, cards.size() > processors.size() ? "graphics" : "cpu");
    run.devices.push_back(
        imported_device(std::string(whole_system), name.empty() ? run.label : name));
  }
}

/// Nothing if any of them is not a number.
std::vector<double> numbers_in(std::string_view list, char separator) {
  std::vector<double> numbers;
  for (const std::string_view part : split(list, separator)) {
    const auto number = parse_number<double>(trim(part));
    if (number) {
      numbers.push_back(*number);
    } else if (!trim(part).empty()) {
      return {};
    }
  }
  return numbers;
}

std::string why_no_value(const pugi::xml_node& entry) {
  if (const std::string value = entry.child_value("Value"); !value.empty()) {
    return fmt::format("the file gives '{}', which is not a number", value);
  }
  constexpr std::string_view key = R"("error":")";
  const std::string_view details = entry.child_value("JSON");
  const std::size_t at = details.find(key);
  const std::string_view error =
      at == std::string_view::npos ? "" : details.substr(at + key.size());
  return error.empty() ? "the file has no value for it"
                       : std::string(error.substr(0, error.find('"')));
}

/// A `Result` element, whose names are read once for all its entries.
struct PhoronixTest {
  Result blank;
  ToolFigure figure;
  bool is_series = false;  ///< a sensor's readings, between commas
};

PhoronixTest test_of(const pugi::xml_node& node) {
  const auto text = [&](const char* name) { return short_name(node.child_value(name)); };
  PhoronixTest test;
  const std::string identifier = text("Identifier");
  const std::string title = text("Title").empty() ? "untitled" : text("Title");
  test.blank = imported_result(identifier.empty() ? title : identifier, whole_system, "phoronix");
  test.blank.implementation_version = text("AppVersion");
  if (!text("Description").empty()) {
    test.blank.axes = {{"description", text("Description")}};
  }
  test.blank.counters = {
      {"title", title}, {"scale", text("Scale")}, {"arguments", text("Arguments")}};
  // "usec, 99.9th Latency Percentile" is a time.
  const std::string scale = text("Scale");
  const std::string first = scale.substr(0, scale.find(','));
  test.figure.unit =
      base_unit(first).name == "s" || base_unit(first).name.ends_with("/s") ? first : scale;
  if (const std::string proportion = text("Proportion");
      proportion == "HIB" || proportion == "LIB") {
    test.figure.better = proportion == "HIB" ? Better::higher : Better::lower;
  }
  test.is_series = text("DisplayFormat") != "BAR_GRAPH" && !text("DisplayFormat").empty();
  return test;
}

/// Several entries for one system are further samples.
void add_entries(const PhoronixTest& test, const std::vector<pugi::xml_node>& entries, Run& run) {
  Result& result = add_result(run, test.blank);
  ToolFigure figure = test.figure;
  std::vector<double> values;
  for (const pugi::xml_node& entry : entries) {
    const std::vector<double> shown =
        numbers_in(entry.child_value("Value"), test.is_series ? ',' : '\0');
    if (!shown.empty()) {
      const std::vector<double> raw = numbers_in(entry.child_value("RawString"), ':');
      const std::vector<double>& samples = raw.empty() ? shown : raw;
      figure.samples.insert(figure.samples.end(), samples.begin(), samples.end());
      values.push_back(mean(shown));
    }
  }
  if (values.empty()) {
    const bool has_words = !std::string_view(entries.back().child_value("Value")).empty();
    reject(result, has_words ? Status::skipped : Status::failed, why_no_value(entries.back()));
    return;
  }
  figure.value = mean(values);
  set_figure(result, std::move(figure));
  if (entries.size() > 1) {
    add_note(run,
             fmt::format(
                 "{} has {} entries for this system; the {} with a value are samples of one result",
                 result.benchmark, entries.size(), values.size()));
  }
}

/// One test may report in two scales, such as sign/s and verify/s.
void tell_scales_apart(std::vector<PhoronixTest>& tests) {
  const auto name_of_test = [](const PhoronixTest& test) {
    return test.blank.benchmark + '\0' + to_text(test.blank.axes);
  };
  std::map<std::string, std::set<std::string>> scales;
  for (const PhoronixTest& test : tests) {
    scales[name_of_test(test)].insert(test.figure.unit);
  }
  for (PhoronixTest& test : tests) {
    if (scales[name_of_test(test)].size() > 1) {
      set(test.blank.axes, "scale", test.figure.unit);
    }
  }
}

}  // namespace

std::vector<Run> read_phoronix(const pugi::xml_node& root) {
  const std::string date =
      parse_date(root.child("Generated").child_value("LastModified")).value_or("");
  std::vector<Run> runs;
  std::map<std::string, std::size_t> place_of;
  const auto place = [&](const pugi::xml_node& system, const std::string& identifier) {
    const auto [found, is_new] = place_of.try_emplace(identifier, runs.size());
    if (is_new) {
      runs.push_back(run_of_system(system, identifier, date));
    }
    return found->second;
  };
  for (const pugi::xml_node& system : root.children("System")) {
    place(system, system.child_value("Identifier"));
  }
  std::vector<PhoronixTest> tests;
  for (const pugi::xml_node& node : root.children("Result")) {
    tests.push_back(test_of(node));
  }
  tell_scales_apart(tests);
  std::vector<std::string> unused;
  auto test = tests.begin();
  for (const pugi::xml_node& node : root.children("Result")) {
    std::map<std::size_t, std::vector<pugi::xml_node>> entries;
    for (const pugi::xml_node& entry : node.child("Data").children("Entry")) {
      entries[place({}, entry.child_value("Identifier"))].push_back(entry);
    }
    for (const auto& [run, its_entries] : entries) {
      add_entries(*test, its_entries, runs[run]);
    }
    if (entries.empty()) {
      unused.push_back(fmt::format("the test '{}' has no entries", test->blank.benchmark));
    }
    ++test;
  }
  for (const Run& run : runs) {
    if (run.results.empty()) {
      unused.push_back(fmt::format("the system '{}' has no results", run.label));
    }
  }
  std::erase_if(runs, [](const Run& run) { return run.results.empty(); });
  for (std::size_t i = 0; i < unused.size() && !runs.empty(); ++i) {
    add_note(runs.front(), unused[i]);
  }
  name_devices(runs);
  return runs;
}

}  // namespace peakline::detail
