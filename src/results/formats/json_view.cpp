#include "results/formats/json_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <peakline/error.hpp>

#include "results/formats/formats.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

/// With its quotes; all of `text` if it is never closed.
std::size_t string_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '"') {
      return at + 1;
    }
    at += text[at] == '\\' ? 1U : 0U;
  }
  return text.size();
}

std::size_t non_number_length(std::string_view text) {
  constexpr std::array<std::string_view, 5> words{"NaN", "Infinity", "nan(ind)", "nan", "inf"};
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  const auto* word =
      std::ranges::find_if(words, [&](auto one) { return text.substr(sign).starts_with(one); });
  return word == words.end() ? 0 : sign + word->size();
}

/// The parser's time grows with the square of an object's members, and copying with its depth.
void follow_nesting(char letter, std::vector<std::size_t>& member_counts) {
  if (letter == '[' || letter == '{') {
    member_counts.push_back(0);
    if (member_counts.size() > deepest_nesting) {
      throw InvalidArgument(
          fmt::format("it is nested deeper than the limit of {} levels", deepest_nesting));
    }
  } else if (!member_counts.empty() && (letter == ']' || letter == '}')) {
    member_counts.pop_back();
  } else if (!member_counts.empty() && letter == ':' && ++member_counts.back() > most_fields) {
    throw InvalidArgument(fmt::format("an object has more than the limit of {} keys", most_fields));
  }
}

std::string as_strict_json(std::string_view text) {
  std::string strict;
  std::vector<std::size_t> member_counts;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char letter = text[at];
    const bool may_be_word = std::string_view("-NIni").find(letter) != std::string_view::npos;
    if (letter == '"') {
      at += string_length(text.substr(at));
    } else if (const auto length = may_be_word ? non_number_length(text.substr(at)) : 0) {
      strict.append(text.substr(copied, at - copied)).append("null");
      copied = at += length;
    } else {
      follow_nesting(letter, member_counts);
      ++at;
    }
  }
  return strict.append(text.substr(copied));
}

// NOLINTNEXTLINE(misc-no-recursion): the depth of a file is limited
std::optional<std::string> path_between(const Json& from, const Json* to) {
  if (&from == to) {
    return "";
  }
  if (!from.is_structured()) {
    return std::nullopt;
  }
  for (const auto& item : from.items()) {
    if (const auto rest = path_between(item.value(), to)) {
      return (from.is_array() ? '[' + item.key() + ']' : '.' + item.key()) + *rest;
    }
  }
  return std::nullopt;
}

}  // namespace

std::shared_ptr<const Json> parse_json(std::string_view text) {
  try {
    return std::make_shared<const Json>(Json::parse(as_strict_json(text)));
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    constexpr std::size_t most_shown = 200;
    throw InvalidArgument("its JSON is damaged or cut short: " +
                          single_line(message.substr(message.find("] ") + 2, most_shown)));
  }
}

JsonView JsonView::at(const Json& node) const {
  JsonView view(*root_);
  view.node_ = &node;
  return view;
}

bool JsonView::exists() const { return missing_key_.empty() && !node_->is_null(); }
bool JsonView::is_object() const { return exists() && node_->is_object(); }
bool JsonView::is_list() const { return exists() && node_->is_array(); }

JsonView JsonView::operator[](std::string_view key) const {
  if (!exists()) {
    return *this;
  }
  if (!is_object()) {
    refuse("is not an object");
  }
  for (const auto& [name, member] : node_->get_ref<const Json::object_t&>()) {
    if (name == key) {
      return at(member);
    }
  }
  JsonView missing = *this;
  missing.missing_key_ = key;
  return missing;
}

std::vector<JsonView> JsonView::items() const {
  std::vector<JsonView> views;
  if (is_list()) {
    if (node_->size() > most_results) {
      refuse(fmt::format("has more than the limit of {} items", most_results));
    }
    for (const Json& item : *node_) {
      views.push_back(at(item));
    }
  } else if (exists()) {
    refuse("is not a list");
  }
  return views;
}

std::vector<std::pair<std::string, JsonView>> JsonView::members() const {
  std::vector<std::pair<std::string, JsonView>> views;
  if (is_object()) {
    for (const auto& [name, member] : node_->get_ref<const Json::object_t&>()) {
      views.emplace_back(name, at(member));
    }
  } else if (exists()) {
    refuse("is not an object");
  }
  return views;
}

JsonView JsonView::required() const {
  if (!exists()) {
    refuse("is missing");
  }
  return *this;
}

std::string JsonView::text() const {
  if (exists() && !node_->is_string()) {
    refuse("is not text");
  }
  return exists() ? node_->get<std::string>() : "";
}

bool JsonView::flag() const {
  if (exists() && !node_->is_boolean()) {
    refuse("is not true or false");
  }
  return exists() && node_->get<bool>();
}

std::optional<double> JsonView::number() const {
  if (exists() && !node_->is_number()) {
    refuse("is not a number");
  }
  return exists() ? std::optional(node_->get<double>()) : std::nullopt;
}

std::size_t JsonView::count() const {
  const double whole = number().value_or(0);
  if (whole < 0 || whole > 0x1p53 || whole != std::floor(whole)) {
    refuse("is not a count");
  }
  return static_cast<std::size_t>(whole);
}

Value JsonView::value() const {
  if (!exists()) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  const bool is_too_large =
      node_->is_number_unsigned() && !std::in_range<std::int64_t>(node_->get<std::uint64_t>());
  if (node_->is_number_float()) {
    return node_->get<double>();
  }
  if (node_->is_number() && !is_too_large) {
    return node_->get<std::int64_t>();
  }
  return node_->is_string() ? node_->get<std::string>() : node_->dump();
}

Fields JsonView::fields() const {
  Fields all;
  for (auto& [name, member] : members()) {
    all.emplace_back(std::move(name), member.value());
  }
  return all;
}

void JsonView::refuse(std::string_view cause) const {
  std::string path = path_between(*root_, node_).value_or("");
  if (!missing_key_.empty()) {
    path.append(".").append(missing_key_);
  }
  path.erase(0, path.starts_with('.') ? 1 : 0);
  throw InvalidArgument(fmt::format("{} {}", path.empty() ? "it" : single_line(path), cause));
}

}  // namespace peakline::detail
