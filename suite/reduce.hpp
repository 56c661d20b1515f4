#pragma once

#include <algorithm>
#include <functional>
#include <optional>

#include "inputs.hpp"

namespace peakline::suite {

template <class T>
struct Reduce {
  ReduceOp op;
  Span<const T> input;
  Span<T> output;
  std::optional<T> on_host;  ///< in place of `output`, for a library that returns its result
  T expected;

  explicit Reduce(Case& setup) : op(op_named(setup.text("op"))), output(setup.output<T>(1)) {
    setup.poison_with([this](Stream&) { on_host.reset(); });
    const std::size_t count = setup.size("elements");
    if (op == ReduceOp::sum) {
      const ExactSummands<T> summands(count);
      input = setup.input<T>(count, summands);
      expected = static_cast<T>(fold(count, summands, std::plus<>{}));
    } else {
      const PlantedExtreme<T> planted(count, op);
      const auto value_at = [&](std::size_t index) {
        return sizeof(T) < 4 ? planted(index) : wide_random<T>(index);
      };
      input = setup.input<T>(count, value_at);
      expected = op == ReduceOp::min
                     ? fold(count, value_at, [](T a, T b) { return std::min(a, b); })
                     : fold(count, value_at, [](T a, T b) { return std::max(a, b); });
    }
  }

  [[nodiscard]] Work work() const {
    return {.amount = static_cast<double>(input.size()),
            .bytes_read = static_cast<double>(input.size_bytes())};
  }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    return check_result(stream, output, on_host, expected);
  }
};

}  // namespace peakline::suite
