#include "kernels/sort/cuda/launch.cuh"

namespace peakline::detail::radix {

template void sort(CudaStream&, const Job<std::uint32_t, NoValue>&, const Tuned&, Surveying);
template void sort(CudaStream&, const Job<std::uint64_t, NoValue>&, const Tuned&, Surveying);

}  // namespace peakline::detail::radix
