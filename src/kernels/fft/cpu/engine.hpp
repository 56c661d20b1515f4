#pragma once

#include <complex>
#include <span>

namespace peakline::detail {

/// One forward transform in place, for the tables of other plans. Its length has no prime factor
/// above `largest_cpu_radix`.
void transform_on_host(std::span<std::complex<double>> values);

}  // namespace peakline::detail
