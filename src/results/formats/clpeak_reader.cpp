// clpeak's text log, and the XML of clpeak 2.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <peakline/error.hpp>
#include <pugixml.hpp>
#include <set>

#include "results/formats/base_unit.hpp"
#include "results/formats/figures.hpp"
#include "results/formats/readers.hpp"
#include "results/formats/text_file.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

Result clpeak_result(std::string_view test, std::string_view variant, std::string_view device,
                     std::string_view number, std::string_view unit) {
  Result result = imported_result(test, device, "clpeak");
  if (!variant.empty()) {
    result.axes = {{"variant", std::string(variant)}};
  }
  if (const auto value = parse_number<double>(trim(number))) {
    set_figure(result, {.value = *value, .unit = short_name(unit), .better = {}, .samples = {}});
  } else {
    reject(result, Status::failed,
           fmt::format("the file gives '{}', which is not a number", number));
  }
  return result;
}

void add_clpeak_fact(DeviceRecord& device, std::string_view name, std::string_view value) {
  if (name == "Driver version") {
    add_fact(device, "driver", std::string(value));
  } else if (name == "Compute units" || name == "SMs") {
    add_fact(device, "compute_units", value_of_text(value));
  } else {
    std::string key = lower_case(name);
    std::ranges::replace(key, ' ', '_');
    add_fact(device, key, std::string(value));
  }
}

class ClpeakLog {
 public:
  void read(std::string_view whole_line, std::size_t number) {
    const std::string_view line = trim(whole_line);
    const std::size_t indent = whole_line.find_first_not_of(" \t");
    if (line.starts_with("Platform:")) {
      start_platform(trim(line.substr(line.find(':') + 1)));
    } else if (line.starts_with("Device:") && !runs_.empty()) {
      start_device(trim(line.substr(line.find(':') + 1)), indent);
    } else if (line.empty()) {
      // In a log that has lost its indentation, nothing else ends a test.
      test_ = device_indent_ == 0 ? "" : test_;
    } else if (is_in_device_ && (indent > device_indent_ || device_indent_ == 0) &&
               !read_in_device(line)) {
      add_note(runs_.back(), fmt::format("line {} is not a result: {}", number, line));
    }
  }

  [[nodiscard]] std::vector<Run> finish() { return std::move(runs_); }

 private:
  /// A platform that comes again starts the next run.
  void start_platform(std::string_view name) {
    platform_ = short_name(name);
    if (runs_.empty() || !platforms_.insert(platform_).second) {
      runs_.push_back(imported_run("clpeak"));
      platforms_ = {platform_};
    }
    is_in_device_ = false;
  }

  void start_device(std::string_view name, std::size_t indent) {
    std::vector<DeviceRecord>& devices = runs_.back().devices;
    devices.push_back(imported_device(fmt::format("opencl:{}", devices.size()), std::string(name)));
    add_fact(devices.back(), "platform", platform_);
    device_indent_ = indent;
    is_in_device_ = true;
    test_.clear();
  }

  bool read_in_device(std::string_view line) {
    Run& run = runs_.back();
    DeviceRecord& device = run.devices.back();
    const std::size_t colon = line.rfind(" :");
    if (colon == std::string_view::npos) {
      return read_heading(line, run);
    }
    const std::string_view name = trim(line.substr(0, colon));
    const std::string_view value = trim(line.substr(colon + 2));
    const std::string_view unit = value.substr(value.rfind(' ') + 1);
    if (name == "Driver version" || name == "Compute units" || name == "Clock frequency") {
      add_clpeak_fact(device, name, value);
    } else if (base_unit(unit).name == "s" || name == "Kernel launch latency") {
      add_result(run, clpeak_result(name, "", device.id,
                                    value.substr(0, value.size() - unit.size()), unit));
      test_.clear();
    } else if (!test_.empty()) {
      add_result(run, clpeak_result(test_, name, device.id, value, unit_));
    } else {
      return false;
    }
    return true;
  }

  /// "Integer compute (GIOPS)", or "No half precision support! Skipped".
  bool read_heading(std::string_view line, Run& run) {
    if (lower_case(line).ends_with("skipped")) {
      const bool is_precision = line.starts_with("No half") || line.starts_with("No double");
      std::string name = test_.empty() ? std::string(line) : test_;
      if (is_precision) {
        name = line.starts_with("No half") ? "Half-precision compute" : "Double-precision compute";
      }
      reject(add_result(run, imported_result(name, run.devices.back().id, "clpeak")),
             Status::skipped, std::string(line));
      return true;
    }
    const std::size_t open = line.rfind(" (");
    if (open == std::string_view::npos || !line.ends_with(')') ||
        std::isalpha(static_cast<unsigned char>(line[open + 2])) == 0) {
      return false;
    }
    test_ = trim(line.substr(0, open));
    unit_ = line.substr(open + 2, line.size() - open - 3);
    return true;
  }

  std::vector<Run> runs_;
  std::set<std::string> platforms_;
  std::string platform_;
  std::string test_;
  std::string unit_;
  std::size_t device_indent_ = 0;
  bool is_in_device_ = false;
};

void add_metrics(const pugi::xml_node& test, const std::string& device, Run& run) {
  for (const pugi::xml_node& metric : test.children("metric")) {
    Result& result = add_result(
        run, clpeak_result(test.attribute("name").value(), metric.attribute("name").value(), device,
                           metric.child_value(), test.attribute("unit").value()));
    const std::string_view status = metric.attribute("status").value();
    if (!status.empty() && status != "ok") {
      reject(result, status == "error" ? Status::failed : Status::skipped,
             metric.attribute("reason").as_string(metric.attribute("status").value()));
    }
  }
}

}  // namespace

bool is_clpeak_log(std::string_view text) {
  std::size_t found = 0;
  for (const std::string_view start : {"Platform:", "Device:", "Driver version"}) {
    while (!text.empty()) {
      if (trim(take_line(text)).starts_with(start)) {
        ++found;
        break;
      }
    }
  }
  return found == 3;
}

std::vector<Run> read_clpeak_log(std::string_view text) {
  ClpeakLog log;
  for (std::size_t number = 1; !text.empty(); ++number) {
    log.read(take_line(text), number);
  }
  return log.finish();
}

std::vector<Run> read_clpeak_xml(const pugi::xml_node& root) {
  if (root.attribute("format_version").as_int() != 2) {
    throw InvalidArgument("only version 2 of clpeak's XML is read; import the text log instead");
  }
  Run run = imported_run("clpeak");
  run.system = {{"os", root.attribute("os").value()},
                {"clpeak", root.attribute("clpeak_version").value()}};
  std::map<std::string, std::size_t> devices_of;
  for (const pugi::xml_node& node : root.children("run")) {
    const std::string backend = lower_case(node.attribute("backend").value());
    DeviceRecord device = imported_device(fmt::format("{}:{}", backend, devices_of[backend]++),
                                          node.attribute("device").value());
    add_fact(device, "platform", node.attribute("platform").value());
    add_fact(device, "driver", node.attribute("driver").value());
    for (const pugi::xml_node& fact : node.children("prop")) {
      add_clpeak_fact(device, fact.attribute("name").value(), fact.attribute("value").value());
    }
    for (const pugi::xml_node& category : node.children("category")) {
      for (const pugi::xml_node& test : category.children("test")) {
        add_metrics(test, device.id, run);
      }
    }
    run.devices.push_back(std::move(device));
  }
  return {std::move(run)};
}

}  // namespace peakline::detail
