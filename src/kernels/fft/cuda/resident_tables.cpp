// The tables of the resident kernel.

#include "kernels/fft/cuda/resident.hpp"
#include "kernels/fft/maths.hpp"

namespace peakline::detail::cuda_fft::resident {
namespace {

Complex<float> for_device(std::complex<float> value) { return {value.real(), value.imag()}; }

/// The root of the level that merges output `place` of transforms of 2^`log_done` points.
Complex<float> level_root(unsigned log_done, unsigned place) {
  static const UnitRoots unit(std::size_t{1} << log_padded);
  return for_device(unit.at<float>(std::size_t{place} << (log_padded - 1 - log_done)));
}

void fill_outer_steps(Constants& constants, std::size_t length) {
  auto factors = chirp<float>(length);
  factors.resize(std::size_t{side} * team_threads);
  for (unsigned thread = 0; thread < team_threads; ++thread) {
    const unsigned column = column_of(thread);
    for (unsigned item = 0; item < side; ++item) {
      constants.factors.chirp.at(item, thread) = for_device(factors[column + item * team_threads]);
    }
    for (unsigned level = 0; level < log_side; ++level) {
      constants.outer.at(level, thread) = level_root(2 * log_side + level, column);
    }
    constants.join[thread] = level_root(log_padded - 1, column);
  }
}

void fill_inner_steps(Constants& constants, std::size_t length) {
  const auto spectrum = chirp_spectrum<float>(length, std::size_t{1} << log_padded);
  constexpr unsigned log_parts = log_side + 1;  // in both halves
  const auto fill_filter = [&](unsigned half, unsigned reader, unsigned first_bin) {
    for (unsigned k = 0; k < side / 2; ++k) {
      constants.factors.filter[half].at(k, reader) =
          for_device(std::conj(spectrum[first_bin + (k * side << log_parts)]));
    }
  };
  for (unsigned half = 0; half < 2; ++half) {
    for (unsigned thread = 0; thread < team_threads; ++thread) {
      const unsigned lane = thread % side;
      const unsigned part = 2 * (thread / side) + half;
      const unsigned first_bin = part + (lane << log_parts);
      fill_filter(half, thread, first_bin);
      InnerRoots& roots = constants.inner;
      for (unsigned level = 0; level < log_side; ++level) {
        roots.by_part[half].at(level, thread / side) = level_root(log_parts + level, part);
        roots.by_bin[half].at(level, thread) = level_root(log_parts + log_side + level, first_bin);
        roots.back.at(level, lane) = level_root(log_side + level, lane);
      }
    }
  }
  fill_filter(0, team_threads, side << log_parts);
}

}  // namespace

std::vector<Constants> make_constants(std::size_t length) {
  std::vector<Constants> constants(1);
  fill_outer_steps(constants.front(), length);
  fill_inner_steps(constants.front(), length);
  return constants;
}

}  // namespace peakline::detail::cuda_fft::resident
