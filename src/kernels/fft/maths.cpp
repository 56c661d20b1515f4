#include "kernels/fft/maths.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <peakline/cpu.hpp>
#include <span>

#include "kernels/fft/cpu/engine.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace {

template <class T>
void write_chirp(std::span<std::complex<T>> values) {
  constexpr std::size_t worth_a_thread = 4096;
  const UnitRoots roots(2 * values.size());
  cpu::parallel_for(divide_up(values.size(), worth_a_thread),
                    [&](std::size_t first, std::size_t last) {
                      const std::size_t end = std::min(last * worth_a_thread, values.size());
                      for (std::size_t k = first * worth_a_thread; k < end; ++k) {
                        values[k] = roots.at<T>(k * k);
                      }
                    });
}

}  // namespace

std::vector<std::size_t> prime_factors(std::size_t number) {
  std::vector<std::size_t> factors;
  for (std::size_t divisor = 2; divisor * divisor <= number; ++divisor) {
    for (; number % divisor == 0; number /= divisor) {
      factors.push_back(divisor);
    }
  }
  if (number > 1) {
    factors.push_back(number);
  }
  return factors;
}

bool is_smooth(std::size_t number, std::size_t largest_prime) {
  for (std::size_t divisor = 2; divisor <= largest_prime && number > 1; ++divisor) {
    while (number % divisor == 0) {
      number /= divisor;
    }
  }
  return number == 1;
}

std::size_t next_smooth(std::size_t least, std::size_t largest_prime, std::size_t unit) {
  std::size_t units = divide_up(least, unit);
  while (!is_smooth(units, largest_prime)) {
    ++units;
  }
  return units * unit;
}

// The tables cover an eighth of the circle, in steps of an eighth of the root's angle.
UnitRoots::UnitRoots(std::size_t order)
    : order_(order), fine_bits_(static_cast<unsigned>(std::bit_width(order)) / 2) {
  const auto at_step = [&](std::size_t step) {
    return std::polar(1.0L, std::numbers::pi_v<long double> / 4 * static_cast<long double>(step) /
                                static_cast<long double>(order));
  };
  const std::size_t fine_steps = std::size_t{1} << fine_bits_;
  for (std::size_t step = 0; step < fine_steps; ++step) {
    fine_.push_back(at_step(step));
  }
  for (std::size_t step = 0; step <= order; step += fine_steps) {
    coarse_.push_back(at_step(step));
  }
}

std::complex<long double> UnitRoots::precise(std::size_t power) const {
  const std::size_t steps = 8 * (power % order_);
  const std::size_t octant = steps / order_;
  const std::size_t from_axis = octant % 2 == 0 ? steps % order_ : order_ - steps % order_;
  const auto& coarse = coarse_[from_axis >> fine_bits_];
  const auto& fine = fine_[from_axis & (fine_.size() - 1)];
  const long double along = coarse.real() * fine.real() - coarse.imag() * fine.imag();
  const long double across = coarse.real() * fine.imag() + coarse.imag() * fine.real();
  const bool is_steep = (octant + 1) % 4 >= 2;
  const long double cosine = is_steep ? across : along;
  const long double sine = is_steep ? along : across;
  return {octant >= 2 && octant < 6 ? -cosine : cosine, octant < 4 ? -sine : sine};
}

template <class T>
std::vector<std::complex<T>> chirp(std::size_t length) {
  std::vector<std::complex<T>> values(length);
  write_chirp<T>(values);
  return values;
}

template <class T>
std::vector<std::complex<T>> chirp_spectrum(std::size_t length, std::size_t padded_length) {
  std::vector<std::complex<double>> values(padded_length);
  write_chirp(std::span(values).first(length));
  for (std::size_t k = 0; k < length; ++k) {
    values[k] = std::conj(values[k]) / static_cast<double>(padded_length);
    values[k == 0 ? 0 : padded_length - k] = values[k];
  }
  transform_on_host(values);
  if constexpr (std::is_same_v<T, double>) {
    return values;
  } else {
    return std::vector<std::complex<T>>(values.begin(), values.end());
  }
}

template std::vector<std::complex<float>> chirp(std::size_t);
template std::vector<std::complex<double>> chirp(std::size_t);
template std::vector<std::complex<float>> chirp_spectrum(std::size_t, std::size_t);
template std::vector<std::complex<double>> chirp_spectrum(std::size_t, std::size_t);

}  // namespace peakline::detail
