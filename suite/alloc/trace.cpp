#include "alloc/trace.hpp"

#include <cmath>
#include <cstdint>
#include <map>
#include <peakline/benchmark/case.hpp>

namespace peakline::suite {
namespace {

/// Uniform in [0, 1).
class Draws {
 public:
  explicit Draws(std::size_t seed) : index_(std::uint64_t{seed} << 32U) {}
  double operator()() { return static_cast<double>(random_bits(index_++) >> 11U) * 0x1p-53; }

 private:
  std::uint64_t index_;
};

std::size_t add_block(Trace& trace, double bytes) {
  trace.steps.push_back({.block = trace.block_bytes.size(), .is_free = false});
  trace.block_bytes.push_back(static_cast<std::size_t>(bytes));
  return trace.block_bytes.size() - 1;
}

void add_free(Trace& trace, std::size_t block) {
  trace.steps.push_back({.block = block, .is_free = true});
}

/// Log-uniform sizes. A lifetime is exponential, with a mean of `live` allocations.
Trace random_lifetimes(double smallest, double largest, std::size_t live, Draws draw) {
  Trace trace;
  std::multimap<double, std::size_t> deaths;
  for (std::size_t tick = 0; tick < 4 * live; ++tick) {
    const auto now = static_cast<double>(tick);
    for (; !deaths.empty() && deaths.begin()->first <= now; deaths.erase(deaths.begin())) {
      add_free(trace, deaths.begin()->second);
    }
    const std::size_t block = add_block(trace, smallest * std::pow(largest / smallest, draw()));
    deaths.emplace(now - static_cast<double>(live) * std::log(1 - draw()), block);
  }
  for (const auto& [death, block] : deaths) {
    add_free(trace, block);
  }
  return trace;
}

/// Buffers take random turns to move to a block half as large again, as a vector does.
Trace growing_buffers(double smallest, double largest, std::size_t live, Draws draw) {
  constexpr double growth = 1.5;
  Trace trace;
  std::vector<std::size_t> growing(live);
  std::vector<std::size_t> grown;
  for (std::size_t& block : growing) {
    block = add_block(trace, smallest * std::pow(growth, draw()));
  }
  while (!growing.empty()) {
    std::size_t& block =
        growing[static_cast<std::size_t>(draw() * static_cast<double>(growing.size()))];
    if (const double bytes = growth * static_cast<double>(trace.block_bytes[block]);
        bytes <= largest) {
      const std::size_t moved = add_block(trace, bytes);
      add_free(trace, block);
      block = moved;
    } else {
      grown.push_back(block);
      block = growing.back();
      growing.pop_back();
    }
  }
  for (const std::size_t block : grown) {
    add_free(trace, block);
  }
  return trace;
}

}  // namespace

Trace make_trace(std::string_view pattern, std::size_t live, std::size_t seed) {
  constexpr double kibibyte = 0x1p10;
  constexpr double mebibyte = 0x1p20;
  if (pattern == "fixed") {
    return random_lifetimes(64 * kibibyte, 64 * kibibyte, live, Draws(seed));
  }
  if (pattern == "log_uniform") {
    return random_lifetimes(256, 64 * mebibyte, live, Draws(seed));
  }
  return growing_buffers(64 * kibibyte, 2 * mebibyte, live, Draws(seed));
}

}  // namespace peakline::suite
