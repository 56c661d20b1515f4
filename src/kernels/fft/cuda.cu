#include <peakline/error.hpp>

#include "kernels/fft/fft.hpp"

namespace peakline::detail {

std::shared_ptr<const FftEngine> plan_fft_cuda(const FftShape& /*shape*/) {
  throw Unsupported("the FFT has no CUDA kernels yet");
}

}  // namespace peakline::detail
