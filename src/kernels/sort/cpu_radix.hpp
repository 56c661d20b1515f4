#pragma once

// The loops over keys that the CPU's sorts are made of.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "kernels/sort/key_code.hpp"
#include "runtime/cpu/threads.hpp"

namespace peakline::detail {

/// 2^11 places to write to, a cache line each, still fit the second-level cache.
inline constexpr unsigned widest_cpu_digit = 11;
using DigitCounts = std::array<std::size_t, std::size_t{1} << widest_cpu_digit>;

/// Keys worth waking a thread for.
inline constexpr std::size_t least_cpu_share = std::size_t{16} << 10U;

[[nodiscard]] inline unsigned width_of(std::uint64_t bits) {
  return 64 - static_cast<unsigned>(std::countl_zero(bits));
}

/// Calls `body(share, first, count)`, on a thread each.
template <class Body>
void for_each_share(std::size_t count, std::size_t shares, const Body& body) {
  if (shares == 1) {
    body(0, 0, count);
    return;
  }
  for_each_in_turn(shares, [&](std::size_t share) {
    const std::size_t first = count * share / shares;
    body(share, first, count * (share + 1) / shares - first);
  });
}

struct Digit {
  unsigned shift = 0;
  unsigned bits = 0;

  [[nodiscard]] std::size_t buckets() const { return std::size_t{1} << bits; }
  [[nodiscard]] std::size_t of(std::uint64_t code) const { return code >> shift & (buckets() - 1); }
};

struct NoValue {};

/// Keys, with their values if they have any.
template <class Bits, class Value>
struct Items {
  static constexpr bool has_values = !std::is_same_v<Value, NoValue>;

  Bits* keys = nullptr;
  Value* values = nullptr;

  [[nodiscard]] Items from(std::size_t first) const {
    return {keys + first, has_values ? values + first : nullptr};
  }

  void set(std::size_t to, Bits key, Items source, std::size_t index) const {
    keys[to] = key;
    if constexpr (has_values) {
      values[to] = source.values[index];
    }
  }

  void copy_to(Items target, std::size_t count) const {
    if (target.keys != keys) {
      std::copy_n(keys, count, target.keys);
      if constexpr (has_values) {
        std::copy_n(values, count, target.values);
      }
    }
  }

  /// Calls `loop(code_of)`. Integers get a loop of their own, with one operation a code.
  template <class Loop>
  static auto with_code(KeyCode<Bits> code, const Loop& loop) {
    if (!code.is_float()) {
      return loop([mask = code.sign ^ code.invert](Bits key) -> Bits { return key ^ mask; });
    }
    return loop([code](Bits key) { return has_values ? code.rank(key) : code.encode(key); });
  }

  /// The bits in which the code of some `step`th key differs from that of `reference`.
  [[nodiscard]] Bits varying_bits(KeyCode<Bits> code, std::size_t count, Bits reference,
                                  std::size_t step = 1) const {
    return with_code(code, [&](auto code_of) {
      Bits varying = 0;
      for (std::size_t i = 0; i < count; i += step) {
        varying |= code_of(keys[i]) ^ code_of(reference);
      }
      return varying;
    });
  }

  /// Fills `counts`, and returns `varying_bits`.
  Bits count_digits(KeyCode<Bits> code, std::size_t count, Bits reference, Digit digit,
                    DigitCounts& counts) const {
    std::fill_n(counts.begin(), digit.buckets(), 0);
    return with_code(code, [&, digit, count, source = keys](auto code_of) {
      const Bits first = code_of(reference);
      Bits varying = 0;
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) {
        const Bits own = code_of(source[i]);
        varying |= own ^ first;
        ++counts[digit.of(own)];
      }
      return varying;
    });
  }

  /// Moves each item to its digit's next place, stably. No hardware prefetcher follows so many
  /// streams, so for a target outside the cache each store asks for its stream's next line.
  template <bool prefetches>
  void scatter(KeyCode<Bits> code, std::size_t count, Digit digit, DigitCounts& next,
               Items target) const {
    with_code(code, [&next, digit, count, target, source = *this](auto code_of) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) {
        const Bits key = source.keys[i];
        const std::size_t to = next[digit.of(code_of(key))]++;
        target.set(to, key, source, i);
        if constexpr (prefetches) {
          prefetch_next_line(target.keys + to);
          if constexpr (has_values) {
            prefetch_next_line(target.values + to);
          }
        }
      }
    });
  }

  /// Stable, and quick when no item is far from its place.
  void insertion_sort(KeyCode<Bits> code, std::size_t count) const {
    with_code(code, [&](auto code_of) {
      for (std::size_t i = 1; i < count; ++i) {
        for (std::size_t to = i; to > 0 && code_of(keys[to]) < code_of(keys[to - 1]); --to) {
          std::swap(keys[to], keys[to - 1]);
          if constexpr (has_values) {
            std::swap(values[to], values[to - 1]);
          }
        }
      }
    });
  }

 private:
  static void prefetch_next_line(const void* address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the array
    __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(address) + 64), 1);
  }
};

}  // namespace peakline::detail
