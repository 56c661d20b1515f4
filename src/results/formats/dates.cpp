#include "results/formats/dates.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace peakline::detail {
namespace {

class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool is_done() const { return rest_.empty(); }
  [[nodiscard]] bool has_failed() const { return has_failed_; }

  bool skip(std::string_view word) {
    const bool is_there = rest_.starts_with(word);
    rest_.remove_prefix(is_there ? word.size() : 0);
    return is_there;
  }

  void require_any(std::string_view letters) {
    has_failed_ = has_failed_ || is_done() || letters.find(rest_[0]) == std::string_view::npos;
    rest_.remove_prefix(is_done() ? 0 : 1);
  }

  int number(std::size_t most_digits, int largest) {
    const std::size_t length =
        std::min({rest_.find_first_not_of("0123456789"), rest_.size(), most_digits});
    const int value = parse_number<int>(rest_.substr(0, length)).value_or(-1);
    rest_.remove_prefix(length);
    has_failed_ = has_failed_ || value < 0 || value > largest;
    return has_failed_ ? 0 : value;
  }

 private:
  std::string_view rest_;
  bool has_failed_ = false;
};

std::chrono::year_month_day scan_day(DateScanner& scanner) {
  int year = scanner.number(4, 9999);
  const bool is_day_first = year <= 31;
  const std::string_view separators = is_day_first ? "." : "-/.";
  scanner.require_any(separators);
  const int month = scanner.number(2, 12);
  scanner.require_any(separators);
  int day = is_day_first ? scanner.number(4, 9999) : scanner.number(2, 31);
  if (is_day_first) {
    std::swap(year, day);
  }
  return std::chrono::year(year) / month / day;
}

std::chrono::seconds scan_time_in_utc(DateScanner& scanner) {
  scanner.require_any("t ");
  std::chrono::hours hour(scanner.number(2, 23));
  scanner.require_any(":");
  std::chrono::seconds time = std::chrono::minutes(scanner.number(2, 59));
  time += std::chrono::seconds(scanner.skip(":") ? scanner.number(2, 60) : 0);
  if (scanner.skip(".")) {
    scanner.number(9, 999'999'999);
  }
  scanner.skip(" ");
  if (const bool is_late = scanner.skip("pm"); is_late || scanner.skip("am")) {
    hour = hour % 12 + std::chrono::hours(is_late ? 12 : 0);
  } else if (const bool is_east = scanner.skip("+"); is_east || scanner.skip("-")) {
    std::chrono::minutes offset = std::chrono::hours(scanner.number(2, 23));
    scanner.skip(":");
    offset += std::chrono::minutes(scanner.is_done() ? 0 : scanner.number(2, 59));
    time += is_east ? -offset : offset;
  } else if (!scanner.skip("z")) {
    scanner.skip("utc");
  }
  return hour + time;
}

}  // namespace

std::string format_date(std::chrono::sys_seconds time) {
  const auto midnight = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day day(midnight);
  const std::chrono::hh_mm_ss clock(time - midnight);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", static_cast<int>(day.year()),
                     static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

std::optional<std::string> parse_date(std::string_view text) {
  const std::string lowered = lower_case(trim(text));
  DateScanner scanner(lowered);
  const std::chrono::year_month_day day = scan_day(scanner);
  const std::chrono::seconds time =
      scanner.is_done() ? std::chrono::seconds(0) : scan_time_in_utc(scanner);
  if (scanner.has_failed() || !scanner.is_done() || !day.ok()) {
    return std::nullopt;
  }
  const std::string date = format_date(std::chrono::sys_days(day) + time);
  const bool has_usual_year = date.size() == 20 && date >= "1900" && date < "3000";
  return has_usual_year ? std::optional(date) : std::nullopt;
}

}  // namespace peakline::detail
