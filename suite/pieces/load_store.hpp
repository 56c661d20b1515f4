#pragma once

#include <cstdint>
#include <peakline/benchmark.hpp>

namespace peakline::suite {

/// Each block loads a tile, adds one to every element, and stores it.
struct LoadStore {
  Span<const std::uint32_t> input;
  Span<std::uint32_t> output;

  explicit LoadStore(Case& setup)
      : input(setup.input<std::uint32_t>(setup.size("elements"), random_bits)),
        output(setup.output<std::uint32_t>(input.size())) {}

  [[nodiscard]] Work work() const {
    const auto bytes = static_cast<double>(input.size_bytes());
    return {
        .amount = static_cast<double>(input.size()), .bytes_read = bytes, .bytes_written = bytes};
  }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    return check_each(stream, output, [](std::size_t index) { return random_bits(index) + 1; });
  }
};

}  // namespace peakline::suite
