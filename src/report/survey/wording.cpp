#include "report/survey/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "report/summary.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace peakline::detail::report {
namespace {

/// "rays/s" and "FLOP/s" do. Another tool's "Score" or "MTexels/s" does not.
bool takes_prefix(std::string_view unit) {
  return unit == "B/s" || unit == "FLOP/s" || unit == "OP/s" ||
         (unit.size() > 3 && unit.ends_with("/s") &&
          std::islower(static_cast<unsigned char>(unit.front())) != 0);
}

}  // namespace

std::string dotted(std::initializer_list<std::string_view> parts) {
  std::string text;
  for (const std::string_view part : parts) {
    text += text.empty() || part.empty() ? "" : dot_between;
    text += part;
  }
  return text;
}

std::string number_text(double value) {
  const double size = std::abs(value);
  if (!std::isfinite(size) || size < 1e-4 || size >= 1e12) {
    return fmt::format("{:.3g}", value);
  }
  const int whole_digits = static_cast<int>(std::floor(std::log10(size * 1.0005))) + 1;
  return fmt::format("{:.{}f}", value, std::max(0, 3 - whole_digits));
}

std::string ratio_text(double ratio) {
  return (ratio < 0.995 ? fmt::format("{:#.2g}", ratio) : number_text(std::max(ratio, 1.0))) + "×";
}

std::string share_text(double share) {
  return fmt::format("{:.{}f}%", 100 * share, share < 0.0995 ? 1 : 0);
}

std::string figure_text(double value, const Measure& measure) {
  if (measure.is_time) {
    return format_seconds(value);
  }
  return takes_prefix(measure.unit) && value >= 1
             ? format_rate(value, measure.unit)
             : std::string(trim(number_text(value) + ' ' + measure.unit));
}

Scale scale_for(std::vector<double> values, const Measure& measure) {
  if (values.empty()) {
    return {1, measure.unit};
  }
  std::ranges::sort(values);
  const double middle = values[values.size() / 2];
  const std::string text = figure_text(middle, measure);
  const std::size_t space = text.find(' ');
  const double size = middle / parse_number<double>(text.substr(0, space)).value_or(0);
  if (space == std::string::npos || !std::isnormal(size)) {
    return {1, measure.unit};
  }
  return {std::pow(1000, std::round(std::log10(size) / 3)), text.substr(space + 1)};
}

std::string direction_text(const Measure& measure) {
  return fmt::format("{} is better", name_of(measure.better));
}

std::string case_title(const Topic& topic, const CaseReadings& readings) {
  return std::string(trim(topic.benchmark + ' ' + case_label(readings.varying)));
}

Entry check_entry(const Result& result) {
  switch (result.status) {
    case Status::wrong: return words("WRONG", "", Mark::bad);
    case Status::failed: return words("FAILED", "", Mark::bad);
    case Status::skipped: return words("skipped", "", Mark::warning);
    case Status::ok: break;
  }
  return result.verified ? words("verified") : words("unverified", "", Mark::gap);
}

std::string flags_text(const Result& result) {
  std::string text;
  for (const std::string& flag : result.flags) {
    text = dotted({text, flag});
  }
  std::ranges::replace(text, '_', ' ');
  return text;
}

Entry time_entry(const Result& result) {
  if (result.status != Status::ok || !result.seconds) {
    return {};
  }
  const Seconds& time = *result.seconds;
  return number(format_seconds(time.median), time.median);
}

Entry rate_entry(const Result& result) {
  if (result.status != Status::ok || !result.rate) {
    return {};
  }
  const Rate& rate = *result.rate;
  return number(figure_text(rate.value, {false, rate.unit, rate.better}), rate.value);
}

Entry limit_entry(const Result& result) {
  if (!result.limit) {
    return {};
  }
  const double share = result.limit->fraction;
  Entry entry = number(share_text(share), share, result.limit->of);
  entry.shade = std::min(1.0, share * share);
  return entry;
}

Entry duel_entry(const std::optional<Duel>& duel) {
  if (!duel) {
    return {};
  }
  const double ratio = duel->ratio.value;
  Entry entry = number(ratio_text(ratio), ratio, duel->peer.result->implementation);
  entry.mark = duel->ratio.high < 1 ? Mark::warning : Mark::plain;
  return entry;
}

Entry value_entry(const Value& value) {
  Entry entry = words(to_text(value));
  std::string_view digits = entry.text;
  digits.remove_suffix(digits.ends_with('%') ? 1 : 0);
  if (const auto size = parse_number<double>(digits); size && std::isfinite(*size)) {
    entry.order = size;
  }
  return entry;
}

Entry gap_entry() { return words("–", "", Mark::gap); }

Parameters parameters_of(const Fields& axes) {
  Parameters parameters;
  for (const auto& [name, value] : axes) {
    parameters.entries.push_back(words(axis_label(name, value), name));
  }
  return parameters;
}

}  // namespace peakline::detail::report
