// It compiles only if the package gives nvcc C++20 and std::span in device code.
#include <peakline/cuda/runtime.cuh>
#include <span>

__global__ void clear(std::span<int> values) { values[threadIdx.x] = 0; }

int main() { return peakline::name_of(peakline::Backend::cuda) == "cuda" ? 0 : 1; }
