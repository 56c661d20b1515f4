#pragma once

#include "peaks/link/link.hpp"

namespace peakline::suite {

/// Copies an array to the device, or from it, or one each way at once.
struct Transfer {
  /// Both are empty for a direction that the case leaves out.
  struct Leg {
    Span<const Word> from;
    Span<Word> to;
  };

  std::unique_ptr<Link> link;
  FarMemory far;
  Stream second_stream;
  Leg up;
  Leg down;

  explicit Transfer(Case& setup);
  [[nodiscard]] Work work() const;
  [[nodiscard]] Mismatch check(Stream& stream) const;

  /// One call of the back end's own copy for each direction, on a stream each.
  void copy_plainly(Stream& stream) {
    if (far.is_pageable()) {
      stream.synchronize();  // or the driver would begin its staging while the clock is held
    }
    if (up.to.empty() || down.to.empty()) {
      const Leg& only = up.to.empty() ? down : up;
      link->copy(stream, only.from, only.to);
      return;
    }
    link->order(stream, second_stream);
    link->copy(stream, up.from, up.to);
    link->copy(second_stream, down.from, down.to);
    link->order(second_stream, stream);
  }
};

}  // namespace peakline::suite
