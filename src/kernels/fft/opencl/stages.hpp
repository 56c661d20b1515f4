#pragma once

// How an OpenCL transform is cut into launches, and the program of each. See stage.cl.

#include <complex>
#include <cstddef>
#include <string>
#include <vector>

namespace peakline::detail {

/// What one work group may have.
struct GroupLimits {
  std::size_t items;
  std::size_t local_bytes;
};

struct FftStage {
  std::size_t element_size;
  std::size_t signal;  ///< the caller's length
  std::size_t total;   ///< the same, or the length that it is padded to
  std::size_t done;
  std::size_t rows;
  std::size_t width;
  std::size_t group_size;
  std::vector<std::size_t> radices;

  // The steps of Bluestein's algorithm.
  bool chirps_input = false;
  bool filters = false;  ///< ends the first transform and begins the second
  bool chirps_output = false;

  [[nodiscard]] std::size_t columns() const { return total / rows; }
};

/// One to three stages; one, three or five for a length that is padded.
[[nodiscard]] std::vector<FftStage> fft_stages(std::size_t length, std::size_t element_size,
                                               GroupLimits limits);

[[nodiscard]] std::string source_of(const FftStage& stage);

/// The passes' twiddles, then the twists that join this stage to the earlier ones.
template <class T>
[[nodiscard]] std::vector<std::complex<T>> tables_of(const FftStage& stage);

}  // namespace peakline::detail
