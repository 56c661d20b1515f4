#pragma once

#include <algorithm>
#include <functional>
#include <mutex>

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
      expected = static_cast<T>(fold(summands, std::plus<>{}));
    } else {
      const auto value_at = [](std::size_t index) { return wide_random<T>(index); };
      input = setup.input<T>(count, value_at);
      expected = op == ReduceOp::min ? fold(value_at, [](T a, T b) { return std::min(a, b); })
                                     : fold(value_at, [](T a, T b) { return std::max(a, b); });
    }
  }

  [[nodiscard]] Work work() const {
    return {.amount = static_cast<double>(input.size()),
            .bytes_read = static_cast<double>(input.size_bytes())};
  }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    if (on_host) {
      return *on_host == expected ? std::nullopt : mismatch_at(0, *on_host, expected);
    }
    return check_each(stream, output, [&](std::size_t) { return expected; });
  }

 private:
  static ReduceOp op_named(const std::string& name) {
    if (name == "sum") {
      return ReduceOp::sum;
    }
    return name == "min" ? ReduceOp::min : ReduceOp::max;
  }

  /// The reference: plain loops over values made again from their indices.
  template <class ValueAt, class Combine>
  [[nodiscard]] auto fold(const ValueAt& value_at, Combine combine) const {
    auto total = value_at(0);
    std::mutex mutex;
    cpu::parallel_for(input.size() - 1, [&](std::size_t first, std::size_t last) {
      auto share = value_at(last);
      for (std::size_t index = first + 1; index < last; ++index) {
        share = combine(share, value_at(index));
      }
      const std::scoped_lock lock(mutex);
      total = combine(total, share);
    });
    return total;
  }
};

}  // namespace peakline::suite
