#include "results/formats/base_unit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "support/text.hpp"

namespace peakline::detail {
namespace {

/// A power of ten, and a factor.
using Ratio = std::pair<int, double>;

/// Spellings are in lower case, each between spaces.
template <class Meaning>
struct Spelt {
  std::string_view spellings;
  Meaning meaning;
};

template <class Meaning, std::size_t count>
std::optional<Meaning> look_up(const std::array<Spelt<Meaning>, count>& table,
                               std::string_view word) {
  const std::string wanted = ' ' + lower_case(word) + ' ';
  for (const auto& [spellings, meaning] : table) {
    if (word.find(' ') == std::string_view::npos &&
        spellings.find(wanted) != std::string_view::npos) {
      return meaning;
    }
  }
  return std::nullopt;
}

std::optional<BaseUnit> time_unit(std::string_view unit) {
  constexpr std::array<Spelt<Ratio>, 6> times{{
      {" s sec secs second seconds ", {0, 1}},
      {" ms msec msecs millisecond milliseconds ", {-3, 1}},
      {" us \u00B5s \u03BCs usec usecs microsecond microseconds ", {-6, 1}},
      {" ns nsec nsecs nanosecond nanoseconds ", {-9, 1}},
      {" min mins minute minutes ", {0, 60}},
      {" h hour hours ", {0, 3600}},
  }};
  const auto ratio = look_up(times, unit);
  return ratio ? std::optional(BaseUnit{"s", ratio->first, ratio->second}) : std::nullopt;
}

/// What is counted, under our name for it.
std::optional<std::string_view> known_thing(std::string_view word) {
  constexpr std::array<Spelt<std::string_view>, 10> things{{
      {" b byte bytes ", "B"},
      {" bit bits ", "bit"},
      {" flop flops ", "FLOP"},
      {" op ops iop ", "OP"},
      {" item items elem elems element elements ", "items"},
      {" ray rays ", "rays"},
      {" hash hashes ", "hashes"},
      {" sample samples ", "samples"},
      {" pixel pixels ", "pixels"},
      {" key keys ", "keys"},
  }};
  return word == "b" ? "bit" : look_up(things, word);
}

std::optional<BaseUnit> prefixed_thing(std::string_view word) {
  constexpr std::array<Spelt<Ratio>, 9> prefixes{{
      {" ki ", {0, 0x1p10}},
      {" mi ", {0, 0x1p20}},
      {" gi ", {0, 0x1p30}},
      {" ti ", {0, 0x1p40}},
      {" k kilo thousand ", {3, 1}},
      {" m mega million ", {6, 1}},
      {" g giga billion ", {9, 1}},
      {" t tera ", {12, 1}},
      {" p peta ", {15, 1}},
  }};
  constexpr std::size_t longest_prefix = 8;
  for (std::size_t length = 0; length < std::min(word.size(), longest_prefix + 1); ++length) {
    const auto factor = length == 0 ? Ratio(0, 1) : look_up(prefixes, word.substr(0, length));
    const std::string_view rest = trim(word.substr(length));
    // All in lower case, "gb" is a careless GB and not a gigabit.
    const auto thing = known_thing(rest == "b" && word == lower_case(word) ? "B" : rest);
    if (factor && thing) {
      return BaseUnit{std::string(*thing), factor->first, factor->second};
    }
  }
  return std::nullopt;
}

/// "GB" of "GB/sec", and "Mflop" of "Mflops".
std::optional<std::string_view> without_per_second(std::string_view unit) {
  const std::string lowered = lower_case(unit);
  for (const std::string_view ending : {"/s", "/sec", "/second", " per second", " per sec"}) {
    if (lowered.ends_with(ending)) {
      return trim(unit.substr(0, unit.size() - ending.size()));
    }
  }
  const bool is_operations = lowered.ends_with("ops") && lowered != "iops";
  if (is_operations || lowered.ends_with("bps")) {
    const std::string_view thing = unit.substr(0, unit.size() - (is_operations ? 1 : 2));
    return prefixed_thing(thing) ? std::optional(thing) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

double BaseUnit::scale(double value) const {
  if (power_of_ten == 0) {
    return value * times;
  }
  const auto shifted = parse_number<double>(fmt::format("{}e{}", value, power_of_ten));
  return shifted.value_or(value * std::pow(10.0, power_of_ten)) * times;
}

BaseUnit base_unit(std::string_view unit) {
  unit = trim(unit);
  if (auto time = time_unit(unit)) {
    return *time;
  }
  const auto counted = without_per_second(unit);
  const std::string_view thing = counted.value_or(unit);
  BaseUnit base = prefixed_thing(thing).value_or(BaseUnit{std::string(thing)});
  base.name += counted ? "/s" : "";
  return base;
}

}  // namespace peakline::detail
