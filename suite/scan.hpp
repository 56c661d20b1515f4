#pragma once

#include <numeric>
#include <vector>

#include "inputs.hpp"

namespace peakline::suite {

template <class T>
struct Scan {
  ScanKind kind;
  ExactSummands<T> summands;
  Span<const T> input;
  Span<T> output;

  explicit Scan(Case& setup)
      : kind(setup.text("kind") == "inclusive" ? ScanKind::inclusive : ScanKind::exclusive),
        summands(setup.size("elements")),
        input(setup.input<T>(setup.size("elements"), summands)),
        output(setup.output<T>(input.size())),
        stretch_sums_(input.size() / stretch + 1) {
    cpu::parallel_for(stretch_sums_.size() - 1, [&](std::size_t first, std::size_t last) {
      for (std::size_t index = first; index < last; ++index) {
        stretch_sums_[index + 1] = summands.sum(index * stretch, (index + 1) * stretch);
      }
    });
    std::partial_sum(stretch_sums_.begin(), stretch_sums_.end(), stretch_sums_.begin());
    if (setup.text("output") == "in_place") {
      setup.restore_with([from = input, to = output](Stream& stream) { copy(stream, from, to); });
      input = output;
    }
  }

  [[nodiscard]] Work work() const {
    const auto bytes = static_cast<double>(input.size_bytes());
    return {
        .amount = static_cast<double>(input.size()), .bytes_read = bytes, .bytes_written = bytes};
  }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    return check_ranges(
        stream, output, [&](std::size_t first, std::span<const T> values) -> Mismatch {
          std::int64_t running =
              stretch_sums_[first / stretch] + summands.sum(first - first % stretch, first);
          for (std::size_t i = 0; i < values.size(); ++i) {
            const std::int64_t before = running;
            running += summands(first + i);
            if (const auto expected =
                    static_cast<T>(kind == ScanKind::inclusive ? running : before);
                values[i] != expected) {
              return mismatch_at(first + i, values[i], expected);
            }
          }
          return std::nullopt;
        });
  }

 private:
  static constexpr std::size_t stretch = 4096;

  /// The sum before every 4096th element, so that the check can start anywhere.
  std::vector<std::int64_t> stretch_sums_;
};

}  // namespace peakline::suite
