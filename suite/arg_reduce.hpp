#pragma once

#include <cstdint>
#include <optional>
#include <peakline/arg_reduce.hpp>

#include "inputs.hpp"

namespace peakline::suite {

template <class T>
struct ArgReduce {
  ReduceOp op;  ///< `min` or `max`
  PlantedExtreme<T> values;
  Span<const T> input;
  Span<T> value;
  Span<std::uint64_t> index;
  /// In place of `value` and `index`, for a library that returns an iterator.
  std::optional<std::uint64_t> on_host;

  explicit ArgReduce(Case& setup)
      : op(op_named(setup.text("op"))),
        values(setup.size("elements"), op),
        input(setup.input<T>(setup.size("elements"), values)),
        value(setup.output<T>(1)),
        index(setup.output<std::uint64_t>(1)) {
    setup.poison_with([this](Stream&) { on_host.reset(); });
  }

  [[nodiscard]] Work work() const {
    return {.amount = static_cast<double>(input.size()),
            .bytes_read = static_cast<double>(input.size_bytes())};
  }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    if (const Mismatch wrong =
            check_result<std::uint64_t>(stream, index, on_host, values.first_place)) {
      return "the index: " + *wrong;
    }
    return on_host ? std::nullopt : check_result<T>(stream, value, std::nullopt, values.extreme);
  }
};

}  // namespace peakline::suite
