#pragma once

#include <complex>
#include <type_traits>
#include <vector>

namespace peakline::suite {

/// The precision in which results of type `T` are judged.
template <class T>
using Wider = std::conditional_t<std::is_same_v<T, float>, double, long double>;

/// The forward transform of any length by the textbook's algorithms, which share nothing with the
/// library's. Long ones use several threads, and give the same bits as one would.
template <class Real>
[[nodiscard]] std::vector<std::complex<Real>> reference_fft(std::vector<std::complex<Real>> values);

}  // namespace peakline::suite
