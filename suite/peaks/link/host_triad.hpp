#pragma once

#include "peaks/link/link.hpp"

namespace peakline::suite {

/// `peak.triad` with all three arrays in host memory. Their words are floats.
struct HostTriad {
  std::unique_ptr<Link> link;
  FarMemory host;
  Span<Word> first;
  Span<Word> second;
  Span<Word> output;

  explicit HostTriad(Case& setup);
  [[nodiscard]] Work work() const;
  [[nodiscard]] Mismatch check(Stream& stream) const;
};

}  // namespace peakline::suite
