#pragma once

// The parts of power-of-two plans that Bluestein's algorithm uses too.

#include "kernels/fft/cuda/engine.hpp"

namespace peakline::detail::cuda_fft {

/// The table of Roots for a transform whose threads hold 2^`log_items` points.
template <class T>
[[nodiscard]] std::vector<std::complex<T>> root_table(unsigned log_length, unsigned log_items);

/// A transform of at least 2^`log_shortest_in_passes` points, in two or three passes.
template <class T>
class PassChain {
 public:
  /// What a job needs besides its own arrays.
  struct Room {
    Complex<T>* between;  ///< holds the points between passes; it may be the output, not the input
    unsigned* counters;   ///< without them, the passes run one after the other
  };

  PassChain(const Device& device, unsigned log_length);

  /// The counters that let the first two passes overlap; 0 if the cache holds the job anyway.
  [[nodiscard]] std::size_t counters(std::size_t batch) const;

  void run(CudaStream& stream, const Job<T>& job, const Room& room, Window<T> on_input = {},
           Window<T> on_output = {}) const;

 private:
  [[nodiscard]] std::size_t tiles(std::size_t batch) const {
    return batch << (common_.log_total - log_tile_points<T>);
  }

  std::vector<unsigned> log_lengths_;
  Kernel<Passes<T>> kernel_ = pass_kernel<T>();
  Tables tables_;
  Passes<T> common_;  ///< what all launches share
};

}  // namespace peakline::detail::cuda_fft
