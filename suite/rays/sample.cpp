#include "rays/sample.hpp"

#include <algorithm>

namespace peakline::suite {

Sample::Sample(std::size_t count, std::size_t triangles, Effort effort) {
  const std::size_t trials = effort == Effort::quick ? 10'000'000 : 60'000'000;
  const std::size_t size =
      std::min(count, std::clamp<std::size_t>(trials / (triangles + 1), 8, 256));
  for (std::size_t i = 0; i < size; ++i) {
    indices_.push_back(i == 0 ? 0 : i * (count - 1) / (size - 1));
  }
}

Mismatch Sample::check(const std::function<Mismatch(std::size_t)>& check_one) const {
  std::vector<Mismatch> found(size());
  cpu::parallel_for(size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      found[i] = check_one(i);
    }
  });
  for (std::size_t i = 0; i < size(); ++i) {
    if (const Mismatch& mismatch = found[i]) {
      return "query " + std::to_string(indices_[i]) + ": " + *mismatch;
    }
  }
  return std::nullopt;
}

}  // namespace peakline::suite
