#include "kernels/sort/cuda/launch.cuh"

namespace peakline::detail::radix {

template void sort(CudaStream&, const Job<std::uint64_t, std::uint32_t>&, const Tuned&, Surveying);
template void sort(CudaStream&, const Job<std::uint64_t, std::uint64_t>&, const Tuned&, Surveying);

}  // namespace peakline::detail::radix
