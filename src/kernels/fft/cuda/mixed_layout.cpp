#include "kernels/fft/cuda/mixed_layout.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "kernels/fft/cuda/mixed.hpp"
#include "kernels/fft/maths.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail::cuda_fft {
namespace {

using Factors = std::vector<std::size_t>;

constexpr std::size_t warp = 32;

/// Deals the primes to `count` products, which come out about equal, the largest first.
Factors deal(Factors primes, std::size_t count) {
  Factors products(count, 1);
  for (; !primes.empty(); primes.pop_back()) {
    *std::ranges::min_element(products) *= primes.back();
  }
  std::ranges::sort(products, std::greater());
  return products;
}

/// The fewest radices that make up `primes`, none of which is above `largest`.
Factors fewest_radices(const Factors& primes, std::size_t largest) {
  for (std::size_t count = 1; count <= primes.size(); ++count) {
    if (Factors radices = deal(primes, count); radices.front() <= largest) {
      return radices;
    }
  }
  return {};
}

/// The ends take a prime that the last step can hold and the largest small radices, unless they
/// would cut a transform that lies in one piece into runs too short for device memory.
Factors choose_radices(std::size_t length, bool reads_rows, bool writes_rows,
                       const MixedLimits& limits) {
  const Factors primes = prime_factors(length);
  const auto split = std::ranges::upper_bound(primes, limits.largest_radix);
  Factors small = fewest_radices({primes.begin(), split}, limits.largest_radix);
  Factors large(split, primes.end());
  const auto take_end = [&](Factors& from, bool touches_rows) -> std::size_t {
    if (from.empty() || from.front() > largest_last_prime ||
        (touches_rows && length / from.front() * limits.point_bytes < shortest_run_bytes)) {
      return 1;
    }
    const std::size_t radix = from.front();
    from.erase(from.begin());
    return radix;
  };
  Factors radices{take_end(small, reads_rows)};
  const std::size_t prime = take_end(large, writes_rows);
  const std::size_t last = prime != 1 ? prime : take_end(small, writes_rows);
  radices.insert(radices.end(), small.begin(), small.end());
  radices.insert(radices.end(), large.begin(), large.end());
  radices.push_back(last);
  return radices;
}

/// Whether a step sums a prime through shared memory, from one copy of the tile to another.
bool sums_prime(const PassLayout& pass, const MixedLimits& limits) {
  return *std::max_element(pass.radices.begin(), pass.radices.end() - 1) > limits.largest_radix;
}

std::size_t shared_bytes_of(const PassLayout& pass, const MixedLimits& limits) {
  const std::size_t copies = sums_prime(pass, limits) ? 2 : 1;
  return copies * pass.length / pass.radices.front() * pass.pitch() * limits.point_bytes;
}

/// Whole transforms come in odd numbers, which spreads them over the banks. Columns come in powers
/// of two, which divide a warp.
void choose_width(PassLayout& pass, bool is_alone, const MixedLimits& limits) {
  const std::size_t transform_bytes = pass.length * limits.point_bytes;
  if (is_alone) {
    pass.width = (std::max(mixed_tile_bytes, transform_bytes) / transform_bytes - 1) | 1U;
    return;
  }
  const std::size_t narrowest = narrowest_tile_bytes / limits.point_bytes;
  pass.width = std::clamp(std::bit_floor(column_tile_bytes / transform_bytes), narrowest, warp);
  while (pass.width > narrowest && shared_bytes_of(pass, limits) > limits.shared_bytes) {
    pass.width /= 2;
  }
}

/// Threads get equal numbers of the largest butterflies, and leave room for a second block if
/// shared memory does.
std::size_t threads_of(const PassLayout& pass, bool is_alone, const MixedLimits& limits) {
  const std::size_t largest = std::ranges::max(pass.radices);
  const std::size_t row_share =
      pass.length < shortest_long_row ? limits.shares.rows : limits.shares.long_rows;
  const std::size_t share = sums_prime(pass, limits)
                                ? limits.shares.with_prime
                                : round_up(is_alone ? row_share : limits.shares.columns, largest);
  const std::size_t wanted = divide_up(pass.width * pass.length, share);
  const std::size_t most =
      (pass.ends_in_prime(limits.largest_radix) ? limits.threads_ending_in_prime : limits.threads) /
      (2 * pass.shared_bytes < limits.shared_bytes ? 2 : 1);
  return round_up(divide_up(wanted, divide_up(wanted, most)), warp);
}

PassLayout lay_out_pass(std::size_t length, bool is_first, bool is_alone,
                        const MixedLimits& limits) {
  PassLayout pass{.length = length, .radices = choose_radices(length, is_alone, is_first, limits)};
  choose_width(pass, is_alone, limits);
  pass.shared_bytes = shared_bytes_of(pass, limits);
  pass.threads = threads_of(pass, is_alone, limits);
  return pass;
}

}  // namespace

std::vector<PassLayout> lay_out_passes(std::size_t length, const MixedLimits& limits) {
  const Factors primes = prime_factors(length);
  for (std::size_t count = 1;; ++count) {
    std::vector<PassLayout> passes;
    for (const std::size_t part : deal(primes, count)) {
      passes.push_back(lay_out_pass(part, passes.empty(), count == 1, limits));
    }
    if (std::ranges::all_of(passes, [&](const PassLayout& pass) {
          return pass.shared_bytes <= limits.shared_bytes;
        })) {
      return passes;
    }
  }
}

}  // namespace peakline::detail::cuda_fft
