#pragma once

// The few queries of a batch that are compared with the brute-force search.

#include <functional>
#include <peakline/benchmark.hpp>
#include <vector>

namespace peakline::suite {

class Sample {
 public:
  /// Evenly spaced among `count`, the first and last included; fewer the more triangles each must
  /// be tried against.
  Sample(std::size_t count, std::size_t triangles, Effort effort);

  /// The sampled queries' elements, where each query has `each` of them.
  template <class T>
  [[nodiscard]] auto fetch(Stream& stream, Span<T> all, std::size_t each = 1) const {
    std::vector<std::remove_const_t<T>> values(indices_.size() * each);
    for (std::size_t i = 0; i < indices_.size(); ++i) {
      download(stream, all.subspan(indices_[i] * each, each),
               std::span(values).subspan(i * each, each));
    }
    return values;
  }

  /// Calls `check_one` with each place in the sample, from several threads.
  [[nodiscard]] Mismatch check(const std::function<Mismatch(std::size_t)>& check_one) const;

  [[nodiscard]] std::size_t size() const { return indices_.size(); }

 private:
  std::vector<std::size_t> indices_;
};

}  // namespace peakline::suite
