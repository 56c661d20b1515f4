#include "results/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace peakline::detail {

std::string_view name_of(Status status) {
  constexpr std::array<std::string_view, 4> names{"ok", "skipped", "failed", "wrong"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view name_of(Role role) {
  constexpr std::array<std::string_view, 3> names{"own", "peer", "step"};
  return names.at(static_cast<std::size_t>(role));
}

std::string_view name_of(Better better) { return better == Better::lower ? "lower" : "higher"; }

std::size_t sample_count(const Result& result) {
  const std::size_t timed =
      result.seconds ? std::max(result.seconds->samples.size(), result.seconds->count) : 0;
  return std::max(timed, result.rate ? result.rate->samples.size() : 0);
}

std::string to_text(const Value& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::string to_text(const Fields& fields) {
  std::string text;
  for (const auto& [name, value] : fields) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, to_text(value));
  }
  return text;
}

const Value* find(const Fields& fields, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &Fields::value_type::first);
  return found == fields.end() ? nullptr : &found->second;
}

void set(Fields& fields, std::string name, Value value) {
  const auto found = std::ranges::find(fields, name, &Fields::value_type::first);
  if (found == fields.end()) {
    fields.emplace_back(std::move(name), std::move(value));
  } else {
    found->second = std::move(value);
  }
}

bool is_same_case(const Result& a, const Result& b) {
  return a.benchmark == b.benchmark && a.device == b.device && a.axes == b.axes;
}

void reject(Result& result, Status status, std::string reason) {
  result.status = status;
  result.reason = std::move(reason);
  result.verified = false;
  result.stopped.clear();
  result.seconds.reset();
  result.rate.reset();
  result.limit.reset();
}

bool is_finding(const Result& result) {
  return result.role != Role::peer &&
         (result.status == Status::wrong || result.status == Status::failed);
}

}  // namespace peakline::detail
