#include "fft/signals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <mutex>
#include <peakline/benchmark/case.hpp>
#include <utility>

namespace peakline::suite {
namespace {

/// An odd multiple of 2^-bits between -1 and 1.
template <class T, unsigned bits>
T short_random(std::uint64_t seed) {
  constexpr std::int64_t one = std::int64_t{1} << bits;
  const auto odd = static_cast<std::int64_t>(random_bits(seed) >> (63 - bits) | 1U);
  return static_cast<T>(odd - one) / static_cast<T>(one);
}

template <class T>
constexpr unsigned weight_bits = std::numeric_limits<T>::digits / 2 - 1;

/// A sum of two products with weights then has just as many digits as T.
template <class T>
constexpr unsigned base_bits = std::numeric_limits<T>::digits - 1 - weight_bits<T>;

template <class T>
std::pair<T, T> weights_of(std::size_t signal) {
  return {short_random<T, weight_bits<T>>(~(2 * signal)),
          short_random<T, weight_bits<T>>(~(2 * signal + 1))};
}

}  // namespace

template <class T>
FftSignals<T>::FftSignals(std::size_t length) : base_(length) {
  for (std::size_t i = 0; i < length; ++i) {
    base_[i] = {short_random<T, base_bits<T>>(2 * i), short_random<T, base_bits<T>>(2 * i + 1)};
  }
  spectrum_ = reference_fft<Wider<T>>({base_.begin(), base_.end()});
}

template <class T>
std::complex<T> FftSignals<T>::operator()(std::size_t index) const {
  const auto [straight, reversed] = weights_of<T>(index / length());
  const std::size_t at = index % length();
  return straight * base_[at] + reversed * base_[at == 0 ? 0 : length() - at];
}

// Each level of radix 2 adds under 7 roundings: 1 from its root, and 4 sqrt(2) from its arithmetic.
// Another length may be done by three transforms of under four times its size.
template <class T>
double FftSignals<T>::error_bound() const {
  constexpr double rounding = std::numeric_limits<T>::epsilon() / 2;
  const double levels = std::log2(static_cast<double>(length()));
  return 7 * rounding * (std::has_single_bit(length()) ? levels : 3 * (levels + 2));
}

template <class T>
auto FftSignals<T>::compare(std::size_t index, std::span<const std::complex<T>> bins,
                            FftDirection direction) const -> Squares {
  using Real = Wider<T>;
  std::pair<Real, Real> weights = weights_of<T>(index / length());
  if (direction == FftDirection::inverse) {  // which is the forward transform, reversed
    std::swap(weights.first, weights.second);
  }
  Squares squares;
  std::size_t at = index % length();
  for (const std::complex<T>& found : bins) {
    const std::complex<Real> expected =
        weights.first * spectrum_[at] + weights.second * spectrum_[at == 0 ? 0 : length() - at];
    const auto square = [](const std::complex<Real>& value) {
      return static_cast<double>(value.real() * value.real() + value.imag() * value.imag());
    };
    squares += {square(std::complex<Real>(found) - expected), square(expected)};
    ++at;
  }
  return squares;
}

template <class T>
FftVerdict FftSignals<T>::judge(Stream& stream, Span<const std::complex<T>> output,
                                FftDirection direction) const {
  const double bound = error_bound();
  const auto judge_one = [&](std::size_t signal, const Squares& squares) -> Mismatch {
    if (squares.error <= bound * bound * squares.reference) {
      return std::nullopt;
    }
    return fmt::format("transform {} has a relative error of {:.2g}; rounding explains {:.2g}",
                       signal, std::sqrt(squares.error / squares.reference), bound);
  };
  std::mutex mutex;
  Squares total;
  std::map<std::size_t, Squares> divided;  // transforms that lie in several ranges
  Mismatch mismatch = check_ranges(
      stream, output, [&](std::size_t index, std::span<const std::complex<T>> range) -> Mismatch {
        Squares sum;
        Mismatch earliest;
        while (!range.empty()) {
          const std::size_t count = std::min(range.size(), length() - index % length());
          const Squares squares = compare(index, range.first(count), direction);
          sum += squares;
          if (count < length()) {
            const std::scoped_lock lock(mutex);
            divided[index / length()] += squares;
          } else if (!earliest) {
            earliest = judge_one(index / length(), squares);
          }
          index += count;
          range = range.subspan(count);
        }
        const std::scoped_lock lock(mutex);
        total += sum;
        return earliest;
      });
  for (const auto& [signal, squares] : divided) {
    if (!mismatch) {
      mismatch = judge_one(signal, squares);
    }
  }
  return {mismatch, total.error == 0 ? 0 : std::sqrt(total.error / total.reference)};
}

template class FftSignals<float>;
template class FftSignals<double>;

}  // namespace peakline::suite
