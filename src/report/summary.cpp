#include "report/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <utility>

#include "report/sensor_text.hpp"
#include "support/units.hpp"

namespace peakline::detail {
namespace {

using CaseResults = std::span<const Result>;

std::string time_text(const Seconds& seconds) {
  const double percent = 50 * (seconds.ci_high - seconds.ci_low) / seconds.median;
  // One sample has no spread, which is not the same as an exact figure.
  const std::string spread =
      seconds.samples.size() == 1 ? "" : fmt::format("±{:.{}f}%", percent, percent < 9.95 ? 1 : 0);
  return fmt::format("{} {:>5}", format_seconds(seconds.median), spread);
}

std::string limit_text(const Limit& limit) {
  constexpr std::string_view family = "peak.";
  const double percent = 100 * limit.fraction;
  return fmt::format("{:>3.{}f}% {}", percent, percent < 9.95 ? 1 : 0,
                     limit.of.starts_with(family) ? limit.of.substr(family.size()) : limit.of);
}

Cell best_peer_cell(const Result& own, CaseResults all) {
  const Result* best = nullptr;
  double best_seconds = 0;
  for (const Result& peer : all) {
    if (peer.role == Role::peer && peer.seconds &&
        (best == nullptr || peer.seconds->median < best_seconds)) {
      best = &peer;
      best_seconds = peer.seconds->median;
    }
  }
  if (best == nullptr || own.role == Role::peer || !own.seconds) {
    return {};
  }
  const double ratio = best_seconds / own.seconds->median;
  return {.text = fmt::format("{:.2f}× {}", ratio, best->implementation),
          .tone = ratio < 0.995 ? Tone::warning : Tone::plain};
}

Cell check_cell(Status status) {
  if (status == Status::ok || status == Status::skipped) {
    return {.text = std::string(name_of(status)),
            .tone = status == Status::ok ? Tone::good : Tone::warning};
  }
  return {.text = status == Status::wrong ? "WRONG" : "FAILED", .tone = Tone::bad};
}

Cell remark_cell(const Result& result) {
  std::vector<std::string> remarks = result.flags;
  for (std::string& raised : remarks) {
    std::ranges::replace(raised, '_', ' ');
  }
  remarks.insert(remarks.end(), {result.remark, energy_caveat(result)});
  std::erase(remarks, "");
  return {.text = fmt::format("{}", fmt::join(remarks, "; ")),
          .tone = result.flags.empty() ? Tone::plain : Tone::warning};
}

std::vector<Cell> row_of(const Result& result, CaseResults all) {
  return {{result.benchmark},
          {case_label(result.axes)},
          {result.implementation == "peakline" ? "" : result.implementation},
          {result.seconds ? time_text(*result.seconds) : ""},
          {result.rate ? format_rate(result.rate->value, result.rate->unit) : ""},
          {result.limit ? limit_text(*result.limit) : ""},
          best_peer_cell(result, all),
          {power_text(result)},
          {per_joule_text(result)},
          check_cell(result.status),
          remark_cell(result)};
}

void add_notes(CaseResults all, std::vector<std::string>& notes) {
  const bool share_one_reason = std::ranges::all_of(
      all, [&](const Result& result) { return result.reason == all[0].reason; });
  for (const Result& result : share_one_reason ? all.first(1) : all) {
    if (result.status != Status::ok) {
      notes.push_back(fmt::format(
          "{}: {} {}{}: {}", name_of(result.status), result.benchmark, case_label(result.axes),
          share_one_reason ? "" : " by " + result.implementation, result.reason));
    }
  }
}

std::string peers_note(const std::vector<Result>& results, const std::string& device) {
  std::vector<std::string> peers;
  for (const Result& result : results) {
    const std::string peer =
        fmt::format("{} ({})", result.implementation, result.implementation_version);
    if (result.device == device && result.role == Role::peer &&
        std::ranges::count(peers, peer) == 0) {
      peers.push_back(peer);
    }
  }
  return peers.empty() ? "" : fmt::format("peers: {}", fmt::join(peers, ", "));
}

/// How one of a device's facts is put; with no function, as it is.
struct Wording {
  std::string_view fact;
  std::string (*word)(double);
};

std::vector<std::string> worded(const DeviceRecord& device,
                                std::initializer_list<Wording> wordings) {
  std::vector<std::string> parts;
  for (const Wording& wording : wordings) {
    if (const Value* value = find(device.facts, wording.fact)) {
      const auto* number = std::get_if<std::int64_t>(value);
      parts.push_back(number != nullptr && wording.word != nullptr
                          ? wording.word(static_cast<double>(*number))
                          : to_text(*value));
    }
  }
  return parts;
}

/// Empty where it is unknown.
std::string ray_cores_of(const DeviceRecord& device) {
  if (const Value* count = find(device.facts, "ray_cores")) {
    return to_text(*count) + " ray-tracing cores";
  }
  const Value* has = find(device.facts, "has_ray_cores");
  if (has == nullptr) {
    return "";
  }
  return *has == Value("yes") ? "ray-tracing cores" : "no ray-tracing cores";
}

}  // namespace

std::vector<std::string> describe(const DeviceRecord& device) {
  const Wording units =
      device.kind == "cpu"
          ? Wording{"compute_units",
                    [](double n) { return fmt::format("{} thread{}", n, n == 1 ? "" : "s"); }}
          : Wording{"compute_units", [](double n) { return fmt::format("{} compute units", n); }};
  auto facts = worded(device, {{"architecture", nullptr},
                               units,
                               {"memory_bytes", format_bytes},
                               {"cache_bytes", [](double n) { return format_bytes(n) + " cache"; }},
                               {"driver", nullptr}});
  if (std::string cores = ray_cores_of(device); !cores.empty()) {
    facts.push_back(std::move(cores));
  }
  const auto rated = worded(
      device, {{"rated_bytes_per_second", [](double n) { return format_rate(n, "B/s"); }},
               {"rated_f32_flops", [](double n) { return "f32 " + format_rate(n, "FLOP/s"); }},
               {"rated_f64_flops", [](double n) { return "f64 " + format_rate(n, "FLOP/s"); }}});
  const auto clock = worded(
      device, {{"boost_clock_hz",
                [](double n) { return fmt::format(" at the {:.0f} MHz boost clock", n / 1e6); }}});
  std::vector<std::string> lines;
  if (!facts.empty()) {
    lines.push_back(fmt::format("{}", fmt::join(facts, ", ")));
  }
  if (!rated.empty()) {
    lines.push_back(fmt::format("rated {}{}", fmt::join(rated, ", "), fmt::join(clock, "")));
  }
  return lines;
}

DeviceSummary summarise_device(const DeviceRecord& device, const std::vector<Result>& results) {
  DeviceSummary summary;
  summary.table.columns = {{"benchmark"},
                           {"case"},
                           {"by"},
                           {"time", Align::right},
                           {"rate", Align::right},
                           {"of limit"},
                           {"vs best peer"},
                           {"power", Align::right},
                           {"per joule", Align::right},
                           {"check"},
                           {""}};
  std::vector<const Result*> of_device;
  for (auto first = results.begin(); first != results.end();) {
    const auto last = std::find_if(
        first, results.end(), [&](const Result& other) { return !is_same_case(*first, other); });
    const CaseResults all(std::exchange(first, last), last);
    if (all[0].device != device.id) {
      continue;
    }
    const bool only_peers =
        std::ranges::all_of(all, [](const Result& result) { return result.role == Role::peer; });
    for (const Result& result : all) {
      of_device.push_back(&result);
      if (only_peers || result.role != Role::peer) {
        summary.table.rows.push_back(row_of(result, all));
      }
    }
    add_notes(all, summary.notes);
  }
  if (!device.error.empty()) {
    summary.notes.push_back("given up: " + device.error);
  }
  if (const std::string state = state_text(of_device); !state.empty()) {
    summary.notes.push_back("sensors: " + state);
  }
  if (std::string peers = peers_note(results, device.id); !peers.empty()) {
    summary.notes.push_back(std::move(peers));
  }
  return summary;
}

}  // namespace peakline::detail
