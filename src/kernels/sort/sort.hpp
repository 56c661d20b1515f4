#pragma once

#include <cstddef>
#include <peakline/sort.hpp>

#include "kernels/element.hpp"
#include "kernels/sort/key_code.hpp"

namespace peakline::detail {

/// A checked call with at least one key. The input and the output are one range, or apart.
struct SortCall {
  ElementType type;
  Bytes input;
  Bytes output;
  Order order;

  [[nodiscard]] std::size_t count() const { return input.size / size_of(type); }
};

/// A checked call with at least two pairs. The keys and the values are apart.
struct SortPairsCall {
  ElementType type;
  Bytes keys;
  Bytes values;
  std::size_t value_size;  ///< 4 or 8
  Order order;

  [[nodiscard]] std::size_t count() const { return keys.size / size_of(type); }
};

struct RadixShape;

void sort_cpu(Stream& stream, const SortCall& call);
void sort_cuda(Stream& stream, const SortCall& call);
void sort_opencl(Stream& stream, const SortCall& call, const RadixShape& shape);

void sort_pairs_cpu(Stream& stream, const SortPairsCall& call);
void sort_pairs_cuda(Stream& stream, const SortPairsCall& call);
void sort_pairs_opencl(Stream& stream, const SortPairsCall& call, const RadixShape& shape);

}  // namespace peakline::detail
