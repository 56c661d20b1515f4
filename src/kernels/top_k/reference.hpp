#pragma once

#include <cstddef>
#include <cstdint>
#include <peakline/top_k.hpp>
#include <vector>

#include "kernels/sort/reference.hpp"

namespace peakline::detail {

/// The serial definition that every back end is tested against: each row's indices, best first.
template <class T>
[[nodiscard]] std::vector<std::uint64_t> reference_top_k(const std::vector<T>& input, std::size_t k,
                                                         const TopKOptions& options) {
  const Order order = options.extreme == Extreme::largest ? Order::descending : Order::ascending;
  std::vector<std::uint64_t> indices;
  for (std::size_t row = 0; row < options.rows; ++row) {
    const std::size_t length = input.size() / options.rows;
    const auto places = reference_places(input.data() + row * length, length, order);
    indices.insert(indices.end(), places.data(), places.data() + k);
  }
  return indices;
}

}  // namespace peakline::detail
