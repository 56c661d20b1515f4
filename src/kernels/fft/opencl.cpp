#include <peakline/error.hpp>

#include "kernels/fft/fft.hpp"

namespace peakline::detail {

std::shared_ptr<const FftEngine> plan_fft_opencl(const FftShape& /*shape*/) {
  throw Unsupported("the FFT has no OpenCL kernels yet");
}

}  // namespace peakline::detail
