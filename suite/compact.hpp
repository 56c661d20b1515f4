#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <peakline/compact.hpp>
#include <vector>

#include "inputs.hpp"

namespace peakline::suite {

/// Keeps the elements under `operand`, a random share of them, or those that `flags` marks.
template <class T>
struct Compact {
  static constexpr T operand = std::is_signed_v<T> ? 0 : std::numeric_limits<T>::max() / 2 + 1;

  Span<const T> input;
  Span<const std::uint8_t> flags;  ///< empty for the comparison
  Span<T> output;                  ///< the same range as `input` in place
  Span<std::uint64_t> count;
  std::optional<std::uint64_t> on_host;  ///< in place of `count`, for a library that returns it
  bool in_place;

  explicit Compact(Case& setup)
      : count(setup.output<std::uint64_t>(1)),
        in_place(setup.text("output") == "in_place"),
        threshold_(static_cast<std::uint64_t>(setup.real("keep") * 0x1p53)) {
    setup.poison_with([this](Stream&) { on_host.reset(); });
    const std::size_t size = setup.size("elements");
    input = setup.input<T>(size, [this](std::size_t index) { return value_at(index); });
    output = setup.output<T>(size);
    if (setup.text("by") == "flags") {
      flags = setup.input<std::uint8_t>(size, [this](std::size_t index) { return is_kept(index); });
    }
    if (in_place) {
      setup.restore_with([from = input, to = output](Stream& stream) { copy(stream, from, to); });
      input = output;
    }
    count_stretches();
  }

  [[nodiscard]] Work work() const {
    return {.amount = static_cast<double>(input.size()),
            .bytes_read = static_cast<double>(input.size_bytes() + flags.size_bytes()),
            .bytes_written = static_cast<double>(kept_before_.back() * sizeof(T))};
  }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    if (const Mismatch wrong = check_result(stream, count, on_host, kept_before_.back())) {
      return "the count: " + *wrong;
    }
    return check_ranges(
        stream, output.subspan(0, kept_before_.back()),
        [&](std::size_t first, std::span<const T> values) { return check_from(first, values); });
  }

 private:
  static constexpr std::size_t stretch = 4096;

  [[nodiscard]] bool is_kept(std::size_t index) const {
    return random_bits(~index) >> 11U < threshold_;
  }

  [[nodiscard]] T value_at(std::size_t index) const {
    constexpr unsigned bits = std::numeric_limits<T>::digits - 1;
    const auto distance = static_cast<T>(random_bits(index) >> (64 - bits));
    return static_cast<T>(is_kept(index) ? operand - 1 - distance : operand + distance);
  }

  void count_stretches() {
    kept_before_.resize((input.size() + stretch - 1) / stretch + 1);
    cpu::parallel_for(kept_before_.size() - 1, [&](std::size_t first, std::size_t last) {
      const std::size_t end = std::min(last * stretch, input.size());
      for (std::size_t index = first * stretch; index < end; ++index) {
        kept_before_[index / stretch + 1] += is_kept(index) ? 1U : 0U;
      }
    });
    std::partial_sum(kept_before_.begin(), kept_before_.end(), kept_before_.begin());
  }

  [[nodiscard]] Mismatch check_from(std::size_t first, std::span<const T> values) const {
    const auto start = std::ranges::upper_bound(kept_before_, first) - 1;
    std::size_t index = static_cast<std::size_t>(start - kept_before_.begin()) * stretch;
    for (std::size_t place = *start; place < first + values.size(); ++index) {
      const bool counts = is_kept(index);
      if (place >= first && counts && values[place - first] != value_at(index)) {
        return mismatch_at(place, values[place - first], value_at(index));
      }
      place += counts ? 1U : 0U;
    }
    return std::nullopt;
  }

  std::uint64_t threshold_;
  std::vector<std::uint64_t> kept_before_;  ///< each stretch, so that the check can start anywhere
};

}  // namespace peakline::suite
