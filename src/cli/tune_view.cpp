#include "cli/tune_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <peakline/version.hpp>

#include "harness/tuning/shape_log.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace peakline::detail {
namespace {

Cell time_or_status(const Result& result) {
  if (result.seconds) {
    return {format_seconds(result.seconds->median)};
  }
  return {std::string(name_of(result.status)), is_finding(result) ? Tone::bad : Tone::warning};
}

/// A kernel's own knobs, without those of the kernels that it calls.
std::string searched_knobs(const TunedCase& tuned) {
  Fields shape = shape_of(tuned.best);
  std::erase_if(shape, [&](const auto& knob) {
    return !tuned.workload.empty() && knob.first.find('.') != std::string::npos;
  });
  return to_text(shape);
}

std::vector<Cell> tuned_row(const TunedCase& tuned) {
  const auto& before = tuned.built_in.seconds;
  const auto& after = tuned.best.seconds;
  Cell gain{after && tuned.shape.empty() ? "built-in" : ""};
  if (after && !tuned.is_settled()) {
    gain = {"contended", Tone::warning};
  } else if (!tuned.shape.empty() && before && after) {
    gain = {fmt::format("{:.2f}×", before->median / after->median), Tone::good};
  }
  return {{tuned.best.benchmark},
          {case_label(tuned.best.axes)},
          {after ? searched_knobs(tuned) : ""},
          time_or_status(tuned.best),
          tuned.shape.empty() ? Cell{} : time_or_status(tuned.built_in),
          gain,
          {std::to_string(tuned.shapes_tried)}};
}

std::string rejection_note(const Result& result) {
  if (result.status == Status::ok) {
    return {};
  }
  return single_line(fmt::format("  {} {}, {}: {}: {}", result.benchmark, case_label(result.axes),
                                 result.implementation, name_of(result.status), result.reason)) +
         '\n';
}

Json measured_shape_json(const Result& result) {
  Json json{{"shape", fields_to_json(shape_of(result))}, {"status", name_of(result.status)}};
  if (result.seconds) {
    json["seconds"] = {{"median", result.seconds->median},
                       {"ci_low", result.seconds->ci_low},
                       {"ci_high", result.seconds->ci_high}};
  } else {
    json["reason"] = result.reason;
  }
  return json;
}

Json tuned_case_json(const TunedCase& tuned) {
  Json json{
      {"benchmark", tuned.best.benchmark},       {"axes", fields_to_json(tuned.best.axes)},
      {"changed", fields_to_json(tuned.shape)},  {"settled", tuned.is_settled()},
      {"best", measured_shape_json(tuned.best)}, {"built_in", measured_shape_json(tuned.built_in)},
      {"shapes_tried", tuned.shapes_tried},      {"rejected", Json::array()}};
  for (const Result& result : tuned.rejected) {
    json["rejected"].push_back({{"label", result.implementation},
                                {"status", name_of(result.status)},
                                {"reason", result.reason}});
  }
  return json;
}

}  // namespace

std::string tuning_report(const TunedDevice& tuned, Colour colour) {
  Table table{.columns = {{"benchmark"},
                          {"case"},
                          {"best shape"},
                          {"time", Align::right},
                          {"untuned", Align::right},
                          {"gain", Align::right},
                          {"tried", Align::right}},
              .rows = {}};
  std::string notes;
  for (const TunedCase& each : tuned.cases) {
    table.rows.push_back(tuned_row(each));
    notes += rejection_note(each.built_in);
    for (const Result& result : each.rejected) {
      notes += rejection_note(result);
    }
  }
  if (std::ranges::any_of(tuned.cases, [](const TunedCase& each) {
        return each.best.seconds && !each.is_settled();
      })) {
    notes +=
        "  Contended cases are not saved: other programs took the CPUs. Tune when it is quiet.\n";
  }
  if (!tuned.device.error.empty()) {
    notes += single_line("  given up: " + tuned.device.error) + '\n';
  }
  if (!tuned.file.empty()) {
    notes += single_line("Saved in " + tuned.file) + '\n';
  }
  return device_heading(tuned.device) + (table.rows.empty() ? "" : render_text(table, colour)) +
         notes;
}

std::string tuning_json(const std::vector<TunedDevice>& devices) {
  Json json{{"format", "peakline-tune"},
            {"version", 1},
            {"peakline", version()},
            {"devices", Json::array()}};
  for (const TunedDevice& tuned : devices) {
    Json device = tuned.device;
    device["file"] = tuned.file.empty() ? Json() : Json(tuned.file);
    device["cases"] = Json::array();
    for (const TunedCase& each : tuned.cases) {
      device["cases"].push_back(tuned_case_json(each));
    }
    json["devices"].push_back(device);
  }
  return to_document(json);
}

}  // namespace peakline::detail
