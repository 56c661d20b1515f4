#pragma once

// What plans compute on the host, on any back end. Everything is for the forward direction.

#include <complex>
#include <cstddef>
#include <vector>

namespace peakline::detail {

/// In rising order, with repeats. 1 has none.
[[nodiscard]] std::vector<std::size_t> prime_factors(std::size_t number);

/// Whether no prime factor of `number` is above `largest_prime`.
[[nodiscard]] bool is_smooth(std::size_t number, std::size_t largest_prime);

/// The first multiple of `unit` from `least` on whose other factor is smooth.
[[nodiscard]] std::size_t next_smooth(std::size_t least, std::size_t largest_prime,
                                      std::size_t unit = 1);

/// The powers of exp(-2 pi i / order), within 0.51 ulp of a double and exact on the axes. It holds
/// about 2 sqrt(order) values, and a look-up costs one complex product.
class UnitRoots {
 public:
  explicit UnitRoots(std::size_t order);

  /// Any power: it is taken modulo the order.
  template <class T>
  [[nodiscard]] std::complex<T> at(std::size_t power) const {
    const std::complex<long double> root = precise(power);
    return {static_cast<T>(root.real()), static_cast<T>(root.imag())};
  }

 private:
  [[nodiscard]] std::complex<long double> precise(std::size_t power) const;

  std::size_t order_;
  unsigned fine_bits_;
  std::vector<std::complex<long double>> fine_;
  std::vector<std::complex<long double>> coarse_;
};

// Bluestein's algorithm gives a transform of any length n from two of a length m >= 2 n - 1:
//   X = chirp * first n of inverse_m(chirp_spectrum * forward_m(chirp * x, then zeros))

/// exp(-pi i k^2 / length) for each k under `length`.
template <class T>
[[nodiscard]] std::vector<std::complex<T>> chirp(std::size_t length);

/// The transform of the chirp's conjugate, wrapped round `padded_length` and divided by it. It is
/// computed in f64. `padded_length` has no prime factor above 13.
template <class T>
[[nodiscard]] std::vector<std::complex<T>> chirp_spectrum(std::size_t length,
                                                          std::size_t padded_length);

}  // namespace peakline::detail
