#include "kernels/fft/cpu/plan.hpp"

#include <bit>
#include <cmath>
#include <new>

#include "kernels/fft/maths.hpp"

namespace peakline::detail {
namespace {

/// The largest comes last, where there are no twiddles.
std::vector<std::size_t> cpu_radices(std::size_t length) {
  int twos = std::countr_zero(length);
  std::vector<std::size_t> radices = prime_factors(length >> static_cast<unsigned>(twos));
  while (twos > 0) {
    const int taken = twos == 4 ? 2 : std::min(twos, 3);
    radices.push_back(std::size_t{1} << static_cast<unsigned>(taken));
    twos -= taken;
  }
  std::ranges::sort(radices);
  return radices;
}

/// The rows of the first phase's tiles, which are the whole length unless it is split.
std::size_t first_rows(std::size_t length, std::size_t lanes) {
  if (length < least_split_length) {
    return length;
  }
  // In passes: moving a tile in and out, and each doubling of one side over the other.
  constexpr double moving = 3;
  constexpr double lopsidedness = 0.25;
  const auto cost_of_phase = [&](std::size_t height, std::size_t width) {
    return (static_cast<double>(cpu_radices(height).size()) + moving) *
           static_cast<double>(round_up(width, lanes)) / static_cast<double>(width);
  };
  std::size_t best = length;
  double least = HUGE_VAL;
  for (std::size_t rows = std::max<std::size_t>(lanes, 2); rows * rows <= length; ++rows) {
    if (length % rows != 0) {
      continue;
    }
    const std::size_t columns = length / rows;
    const double cost =
        cost_of_phase(rows, columns) + cost_of_phase(columns, rows) +
        lopsidedness * std::log2(static_cast<double>(columns) / static_cast<double>(rows));
    if (cost < least) {
      least = cost;
      best = rows;
    }
  }
  return best;
}

/// Tiny transforms share a lane, so that its numbers are moved in whole vectors.
std::size_t stacked_in_a_lane(std::size_t length) {
  constexpr std::size_t least_rows = 16;
  return std::bit_ceil(divide_up(least_rows, length));
}

}  // namespace

template <class T>
ColumnFft<T>::ColumnFft(std::size_t length, std::size_t stacked)
    : rows(length * stacked), row_of_bin{0} {
  const UnitRoots roots(length);
  std::size_t blocks = 1;
  for (const std::size_t radix : cpu_radices(length)) {
    FftPass<T> pass{.radix = radix, .span = length / blocks / radix, .twiddles = {}, .roots = {}};
    for (std::size_t butterfly = 0; butterfly < pass.span; ++butterfly) {
      for (std::size_t leg = 1; leg < radix; ++leg) {
        pass.twiddles.push_back(roots.at<T>(butterfly * leg * blocks));
      }
    }
    for (std::size_t leg = 0; leg < radix; ++leg) {
      pass.roots.push_back(roots.at<T>(leg * (length / radix)));
    }
    for (std::size_t bin = blocks; bin < blocks * radix; ++bin) {
      row_of_bin.push_back(row_of_bin[bin - blocks] + static_cast<std::uint32_t>(pass.span));
    }
    passes.push_back(std::move(pass));
    blocks *= radix;
  }
  for (std::size_t bin = length; bin < rows; ++bin) {
    row_of_bin.push_back(row_of_bin[bin - length] + static_cast<std::uint32_t>(length));
  }
}

template <class T>
SmoothFft<T>::SmoothFft(std::size_t whole_length, std::size_t vector_lanes)
    : length(whole_length),
      lanes(vector_lanes),
      first(first_rows(length, lanes), stacked_in_a_lane(length)),
      second(divide_up(length, first.rows)) {
  if (!is_split()) {
    return;
  }
  const UnitRoots roots(length);
  tile_twists.resize(first_tiles() * first.rows);
  for (std::size_t tile = 0; tile < first_tiles(); ++tile) {
    for (std::size_t bin = 0; bin < first.rows; ++bin) {
      tile_twists[tile * first.rows + bin] =
          roots.at<T>(bin * tile_start(tile, second.rows, lanes));
    }
  }
  lane_twists = hwy::AllocateAligned<T>(2 * lanes * first.rows);
  if (!lane_twists) {
    throw std::bad_alloc();
  }
  for (std::size_t bin = 0; bin < first.rows; ++bin) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const std::complex<T> root = roots.at<T>(bin * element_in_lane<T>(lane, lanes));
      lane_twists[2 * bin * lanes + lane] = root.real();
      lane_twists[(2 * bin + 1) * lanes + lane] = root.imag();
    }
  }
}

template struct SmoothFft<float>;
template struct SmoothFft<double>;

}  // namespace peakline::detail
