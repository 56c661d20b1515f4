#include "report/charts/ruler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "report/charts/svg.hpp"

namespace peakline::detail::report {
namespace {

Tick tick_at(double value) { return {value, fmt::format("{:g}", value)}; }

/// Powers of ten, with 2 and 5 between them where they are few, and fewer where they are many.
std::vector<double> round_numbers(double least, double most) {
  const auto first = static_cast<int>(std::floor(std::log10(least)));
  const auto last = static_cast<int>(std::floor(std::log10(most))) + 1;
  const int stride = (last - first) / 8 + 1;
  std::vector<double> numbers;
  for (int power = first; power < last + stride; power += stride) {
    for (const double digit : {1, 2, 5}) {
      if (digit == 1 || most / least < 150) {
        numbers.push_back(digit * std::pow(10.0, power));
      }
    }
  }
  return numbers;
}

}  // namespace

double Ruler::share(double value) const {
  const double part =
      is_logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
  return std::isnan(part) ? 0 : std::clamp(part, 0.0, 1.0);
}

Ruler logarithmic_ruler(std::string title, double least, double most) {
  Ruler ruler{std::move(title), true, least, most, {}};
  for (const double number : round_numbers(least, most)) {
    if (number <= least) {
      ruler.ticks.clear();
    }
    ruler.ticks.push_back(tick_at(number));
    if (number > most) {
      break;
    }
  }
  ruler.low = ruler.ticks.front().value;
  ruler.high = ruler.ticks.back().value;
  return ruler;
}

Ruler ruler_from_zero(std::string title, double most) {
  constexpr int most_steps = 5;
  const std::vector<double> steps = round_numbers(most / most_steps, most);
  const double step = *std::ranges::lower_bound(steps, most / most_steps);
  Ruler ruler{std::move(title), false, 0, 0, {tick_at(0)}};
  for (int count = 1; ruler.high <= most; ++count) {
    ruler.high = count * step;
    ruler.ticks.push_back(tick_at(ruler.high));
  }
  return ruler;
}

Ruler ruler_through(std::string title, const std::vector<Tick>& marks, bool is_logarithmic) {
  Ruler ruler{std::move(title), is_logarithmic, marks.front().value, marks.back().value, {}};
  double widest = 0;
  for (const Tick& mark : marks) {
    widest = std::max(widest, text_width(mark.text));
  }
  const double room = (widest + 12) / (0.8 * chart_width);
  // From the right, since the largest size and the newest run matter most.
  for (std::size_t i = marks.size(); i-- > 0;) {
    if (ruler.ticks.empty() ||
        ruler.share(ruler.ticks.back().value) - ruler.share(marks[i].value) >= room) {
      ruler.ticks.push_back(marks[i]);
    }
  }
  return ruler;
}

}  // namespace peakline::detail::report
