#include <peakline/cuda/runtime.cuh>

#include "peaks/bandwidth/bandwidth.hpp"
#include "peaks/block_sum.cuh"
#include "suite.hpp"

// Chosen on an H100 from 1 to 8 vectors a thread, 128 to 1024 threads and three cache hints:
// reading is fastest with many loads in flight and early eviction, the rest with one plain vector a
// thread.

namespace peakline::suite {
namespace {

constexpr unsigned threads = 512;

__device__ std::size_t vector_index() { return std::size_t{blockIdx.x} * threads + threadIdx.x; }

__global__ void __launch_bounds__(gpu_group_size)
    sum_tiles(const uint4* input, std::size_t count, Word* sums) {
  constexpr unsigned rows = Read::tile_words / 4 / gpu_group_size;
  const std::size_t first = std::size_t{blockIdx.x} * rows * gpu_group_size + threadIdx.x;
  uint4 loaded[rows];
#pragma unroll
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t index = first + row * gpu_group_size;
    loaded[row] = index < count ? __ldcs(input + index) : uint4{};
  }
  Word sum = 0;
#pragma unroll
  for (const uint4& words : loaded) {
    sum += words.x + words.y + words.z + words.w;
  }
  write_block_sum(sum, sums);
}

__global__ void write_vectors(uint4* output, std::size_t count) {
  if (const std::size_t index = vector_index(); index < count) {
    constexpr Word step = Write::multiplier;
    const Word first = static_cast<Word>(index * 4) * step;
    output[index] = make_uint4(first, first + step, first + 2 * step, first + 3 * step);
  }
}

__global__ void copy_vectors(const uint4* input, uint4* output, std::size_t count) {
  if (const std::size_t index = vector_index(); index < count) {
    output[index] = input[index];
  }
}

__global__ void triad_vectors(const float4* first, const float4* second, float scale,
                              float4* output, std::size_t count) {
  if (const std::size_t index = vector_index(); index < count) {
    const float4 a = first[index];
    const float4 b = second[index];
    output[index] =
        make_float4(a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z, a.w + scale * b.w);
  }
}

template <class Vector, class T>
Vector* vectors(Span<T> span) {
  return reinterpret_cast<Vector*>(span.data());
}

/// One thread for each vector of four; the kernel's last parameter is their count.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), Stream& stream, std::size_t elements,
            Arguments... arguments) {
  const std::size_t count = elements / 4;
  kernel<<<static_cast<unsigned>((count + threads - 1) / threads), threads, 0,
           cu::handle(stream)>>>(arguments..., count);
  cu::check_launch("a memory peak");
}

}  // namespace

Call triad_cuda(Span<const float> first, Span<const float> second, Span<float> output) {
  return [=](Stream& stream) {
    launch(triad_vectors, stream, output.size(), vectors<const float4>(first),
           vectors<const float4>(second), Triad::scale, vectors<float4>(output));
  };
}

void implement_bandwidth_cuda(Registry& registry) {
  const Implementation own = ours(Backend::cuda);
  registry.implement<Read>(own, [](Read& job, Stream& stream) {
    sum_tiles<<<static_cast<unsigned>(job.tile_sums.size()), gpu_group_size, 0,
                cu::handle(stream)>>>(vectors<const uint4>(job.input), job.input.size() / 4,
                                      job.tile_sums.data());
    cu::check_launch("peak.read");
  });
  registry.implement<Write>(own, [](Write& job, Stream& stream) {
    launch(write_vectors, stream, job.output.size(), vectors<uint4>(job.output));
  });
  registry.implement<Copy>(own, [](Copy& job, Stream& stream) {
    launch(copy_vectors, stream, job.output.size(), vectors<const uint4>(job.input),
           vectors<uint4>(job.output));
  });
  registry.prepare<Triad>(
      own, [](Triad& job, Case&) { return triad_cuda(job.first, job.second, job.output); });
}

}  // namespace peakline::suite
