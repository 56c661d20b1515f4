#pragma once

#include <algorithm>

namespace peakline::detail::lu_kernels {

struct Columns {
  unsigned first = 0;
  unsigned count = 0;

  [[nodiscard]] constexpr unsigned end() const { return first + count; }

  /// Up to `most` of them, after the first `skipped`.
  [[nodiscard]] constexpr Columns part(unsigned skipped, unsigned most) const {
    skipped = std::min(skipped, count);
    return {first + skipped, std::min(most, count - skipped)};
  }
};

/// How a matrix's columns are grouped: wide groups, then narrow ones, and then all the rest.
struct Groups {
  static constexpr unsigned narrow = 128;
  static constexpr unsigned wide = 2 * narrow;

  unsigned wide_end;
  unsigned narrow_end;
  unsigned n;

  [[nodiscard]] constexpr Columns rest() const { return {narrow_end, n - narrow_end}; }

  [[nodiscard]] constexpr Columns around(unsigned column) const {
    const unsigned width = column < wide_end ? wide : narrow;
    return column < narrow_end ? Columns{column / width * width, width} : rest();
  }
};

}  // namespace peakline::detail::lu_kernels
