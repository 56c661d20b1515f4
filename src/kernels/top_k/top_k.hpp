#pragma once

#include <cstddef>
#include <peakline/top_k.hpp>

#include "kernels/sort/key_code.hpp"

namespace peakline::detail {

/// A checked call: there is a row, 1 <= k <= length, and the three ranges are apart. The answer is
/// the first `k` of each row when it is sorted stably by `KeyCode::rank`.
struct TopKCall {
  ElementType type;
  Bytes input;
  Bytes values;
  Bytes indices;  ///< of std::uint64_t
  std::size_t rows;
  std::size_t length;  ///< of one row
  std::size_t k;
  Order order;  ///< descending for the largest
  bool sorted;
};

struct RadixShape;

void top_k_cpu(Stream& stream, const TopKCall& call);
void top_k_cuda(Stream& stream, const TopKCall& call);
void top_k_opencl(Stream& stream, const TopKCall& call, const RadixShape& shape);

}  // namespace peakline::detail
