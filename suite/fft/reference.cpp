#include "fft/reference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <peakline/cpu.hpp>

namespace peakline::suite {
namespace {

/// As many values as stay in cache, and are worth a thread.
constexpr std::size_t reference_block = 4096;

template <class Real>
using Sequence = std::vector<std::complex<Real>>;

/// Without the standard product's slow search for infinities.
template <class Real>
std::complex<Real> times(const std::complex<Real>& a, const std::complex<Real>& b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

template <class Body>
void for_each_index(std::size_t count, const Body& body) {
  cpu::parallel_for(count / reference_block + 1, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first * reference_block; i < std::min(last * reference_block, count);
         ++i) {
      body(i);
    }
  });
}

/// The powers under `order` of exp(-2 pi i / order), each a product of two from short tables.
template <class Real>
class Circle {
 public:
  explicit Circle(std::size_t order) {
    const auto root = [&](std::size_t power) {
      return std::complex<Real>(
          std::polar(1.0L, -2 * std::numbers::pi_v<long double> * static_cast<long double>(power) /
                               static_cast<long double>(order)));
    };
    for (std::size_t power = 0; power < std::min(order, fine_steps); ++power) {
      fine_.push_back(root(power));
    }
    for (std::size_t power = 0; power < order; power += fine_steps) {
      coarse_.push_back(root(power));
    }
  }

  std::complex<Real> operator()(std::size_t power) const {
    return times(coarse_[power / fine_steps], fine_[power % fine_steps]);
  }

 private:
  static constexpr std::size_t fine_steps = 1024;

  Sequence<Real> fine_;
  Sequence<Real> coarse_;
};

std::size_t with_bits_reversed(std::size_t index, std::size_t size) {
  std::size_t reversed = 0;
  for (std::size_t bit = 1; bit < size; bit *= 2, index /= 2) {
    reversed = 2 * reversed + index % 2;
  }
  return reversed;
}

/// Cooley and Tukey's radix 2, in place.
template <class Real>
void transform_power_of_two(Sequence<Real>& values) {
  const std::size_t size = values.size();
  for_each_index(size, [&](std::size_t index) {
    if (const std::size_t partner = with_bits_reversed(index, size); index < partner) {
      std::swap(values[index], values[partner]);
    }
  });
  const Circle<Real> circle(size);
  const auto butterfly = [&](std::size_t index, std::size_t half, std::size_t step) {
    const std::size_t k = index & (half - 1);
    const std::size_t low = 2 * index - k;
    const std::complex<Real> odd = times(values[low + half], circle(k * step));
    values[low + half] = values[low] - odd;
    values[low] += odd;
  };
  const std::size_t block = std::min(size, reference_block);
  cpu::parallel_for(size / block, [&](std::size_t first, std::size_t last) {
    for (std::size_t start = first * block; start < last * block; start += block) {
      for (std::size_t half = 1, step = size / 2; half < block; half *= 2, step /= 2) {
        for (std::size_t index = start / 2; index < (start + block) / 2; ++index) {
          butterfly(index, half, step);
        }
      }
    }
  });
  for (std::size_t half = block, step = size / block / 2; half < size; half *= 2, step /= 2) {
    for_each_index(size / 2, [&](std::size_t index) { butterfly(index, half, step); });
  }
}

/// Bluestein's: 2 j k = j^2 + k^2 - (k - j)^2 makes the transform a convolution.
template <class Real>
void transform_any_length(Sequence<Real>& values) {
  const std::size_t length = values.size();
  const std::size_t padded = std::bit_ceil(2 * length - 1);
  const Circle<Real> circle(2 * length);
  const auto chirp = [&](std::size_t k) { return circle(k * k % (2 * length)); };
  Sequence<Real> signal(padded);
  Sequence<Real> filter(padded);
  for_each_index(length, [&](std::size_t k) {
    signal[k] = times(values[k], chirp(k));
    filter[k] = filter[(padded - k) % padded] = std::conj(chirp(k));
  });
  transform_power_of_two(signal);
  transform_power_of_two(filter);
  for_each_index(padded,
                 [&](std::size_t k) { signal[k] = std::conj(times(signal[k], filter[k])); });
  transform_power_of_two(signal);
  for_each_index(length, [&](std::size_t k) {
    values[k] = times(std::conj(signal[k]), chirp(k)) / static_cast<Real>(padded);
  });
}

}  // namespace

template <class Real>
Sequence<Real> reference_fft(Sequence<Real> values) {
  if (std::has_single_bit(values.size())) {
    transform_power_of_two(values);
  } else {
    transform_any_length(values);
  }
  return values;
}

template Sequence<double> reference_fft(Sequence<double>);
template Sequence<long double> reference_fft(Sequence<long double>);

}  // namespace peakline::suite
