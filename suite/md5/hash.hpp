#pragma once

#include <cstdint>
#include <peakline/benchmark.hpp>
#include <peakline/md5.hpp>
#include <vector>

namespace peakline::suite {

/// A batch of random messages. It repeats after an odd number of them, a few MiB, so that every
/// digest is checked at the cost of those few.
class Md5Batch {
 public:
  std::size_t length;  ///< the mean, if there are offsets
  Span<const std::uint8_t> bytes;
  Span<const std::uint64_t> offsets;  ///< empty if every message has `length`
  Span<Md5Digest> digests;

  explicit Md5Batch(Case& setup);

  [[nodiscard]] Work work() const;
  [[nodiscard]] Mismatch check(Stream& stream) const;

 private:
  std::vector<Md5Digest> expected_;  ///< of one period
};

}  // namespace peakline::suite
