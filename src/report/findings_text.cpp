#include "report/findings_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <span>

#include "report/survey/groups.hpp"
#include "results/findings.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

constexpr std::size_t most_lines_of_a_kind = 6;
constexpr std::size_t most_host_ranges = 16;

struct HostRange {
  std::string prefix;
  std::string first;  ///< digits; empty if the name ends in none
  std::string last;
  std::size_t hosts = 1;
};

bool comes_next(const std::string& digits, const std::string& after) {
  const auto number = parse_number<std::uint32_t>(after);
  return number && digits == fmt::format("{:0{}}", *number + 1, after.size());
}

std::vector<HostRange> host_ranges(const std::vector<std::string>& hosts) {
  std::set<std::tuple<std::string, std::size_t, std::string>> sorted;
  for (const std::string& host : hosts) {
    const std::size_t start = host.find_last_not_of("0123456789") + 1;
    sorted.emplace(host.substr(0, start), host.size() - start, host.substr(start));
  }
  std::vector<HostRange> ranges;
  for (const auto& [prefix, width, digits] : sorted) {
    if (!ranges.empty() && ranges.back().prefix == prefix &&
        comes_next(digits, ranges.back().last)) {
      ranges.back().last = digits;
      ++ranges.back().hosts;
    } else {
      ranges.push_back({.prefix = prefix, .first = digits, .last = digits});
    }
  }
  return ranges;
}

/// ": node[01-03]"
std::string places_of(std::span<const Finding> findings) {
  std::vector<std::string> places;
  for (const Finding& finding : findings) {
    const std::string_view host = host_of_device(finding.device);
    places.emplace_back(host.empty() ? finding.device : host);
  }
  std::erase(places, "");
  return places.empty() ? "" : ": " + host_list(places);
}

std::string headline_of(std::span<const Finding> alike) {
  std::string kind = alike.front().kind + ' ';
  std::ranges::replace(kind, '_', ' ');
  kind[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(kind[0])));
  return fmt::format("{}({}){}", kind, alike.size(), places_of(alike));
}

}  // namespace

std::vector<FindingGroup> group_findings(const std::vector<Finding>& findings) {
  std::vector<FindingGroup> groups;
  for (const std::vector<Finding>& alike : report::group_by(
           findings, [](const Finding& one) { return std::pair(one.kind, one.advice); })) {
    FindingGroup& group = groups.emplace_back();
    group.advice = alike.front().advice;
    group.fails = std::ranges::any_of(alike, &Finding::fails);
    group.is_good = alike.front().kind == passed_finding;
    const std::size_t shown =
        alike.size() <= most_lines_of_a_kind ? alike.size() : most_lines_of_a_kind / 2;
    for (const Finding& finding : std::span(alike).first(shown)) {
      group.lines.push_back((finding.device.empty() ? "" : finding.device + ": ") + finding.text);
    }
    if (shown < alike.size()) {
      group.lines.push_back(fmt::format("and {} more{}", alike.size() - shown,
                                        places_of(std::span(alike).subspan(shown))));
      group.headline = headline_of(alike);
    }
  }
  std::ranges::stable_partition(groups, &FindingGroup::fails);
  return groups;
}

std::string host_list(const std::vector<std::string>& hosts) {
  std::vector<HostRange> ranges = host_ranges(hosts);
  std::size_t left_out = 0;
  for (; ranges.size() > most_host_ranges; ranges.pop_back()) {
    left_out += ranges.back().hosts;
  }
  std::vector<std::string> parts;
  for (const auto& alike : report::group_by(ranges, [](const HostRange& range) {
         return std::pair(range.prefix, range.first.empty());
       })) {
    std::vector<std::string> spans;
    spans.reserve(alike.size());
    for (const HostRange& range : alike) {
      spans.push_back(range.hosts == 1 ? range.first : range.first + '-' + range.last);
    }
    parts.push_back(alike.size() == 1 && alike[0].hosts == 1
                        ? alike[0].prefix + spans[0]
                        : fmt::format("{}[{}]", alike[0].prefix, fmt::join(spans, ",")));
  }
  return fmt::format("{}{}", fmt::join(parts, ", "),
                     left_out == 0 ? "" : fmt::format(" and {} others", left_out));
}

}  // namespace peakline::detail
