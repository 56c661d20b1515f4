#include "results/sensed.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace peakline::detail::sensed {

std::optional<double> number(const Fields& fields, std::string_view name) {
  const Value* value = find(fields, name);
  if (const auto* whole = std::get_if<std::int64_t>(value)) {
    return static_cast<double>(*whole);
  }
  const auto* real = std::get_if<double>(value);
  return real != nullptr && std::isfinite(*real) ? std::optional(*real) : std::nullopt;
}

Words words(const Fields& fields, std::string_view name) {
  Words found;
  if (const auto* text = std::get_if<std::string>(find(fields, name))) {
    for (const std::string_view word : split(*text, ',')) {
      found.emplace(word);
    }
  }
  return found;
}

void add_words(Fields& fields, const char* name, Words more) {
  more.merge(words(fields, name));
  if (!more.empty()) {
    set(fields, name, fmt::format("{}", fmt::join(more, ",")));
  }
}

std::string spoken(const Words& words) {
  std::string text = fmt::format("{}", fmt::join(words, ", "));
  std::ranges::replace(text, '_', ' ');
  return text;
}

}  // namespace peakline::detail::sensed
