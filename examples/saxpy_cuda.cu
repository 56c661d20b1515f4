// A benchmark of your own CUDA kernel: run `saxpy_cuda`, and `saxpy_cuda tune` for its block size.
#include <peakline/benchmark.hpp>
#include <peakline/cuda/runtime.cuh>

using namespace peakline;

__global__ void saxpy(const float* x, const float* y, float* out, std::size_t n) {
  if (const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n) {
    out[i] = 2 * x[i] + y[i];
  }
}

struct SaxpyCuda {
  Case& setup;
  std::size_t n = setup.size("elements");
  Span<const float> x = setup.input<float>(n, [](auto i) { return i % 100; });
  Span<const float> y = setup.input<float>(n, [](auto i) { return i % 7; });
  Span<float> out = setup.output<float>(n);
  std::size_t block = setup.size("block");

  Work work() const { return {.amount = 1.0 * n, .bytes_read = 8.0 * n, .bytes_written = 4.0 * n}; }
  Mismatch check(Stream& stream) const {
    return check_each(stream, out, [](auto i) { return 2 * (i % 100) + i % 7; });
  }
};

void peakline_register(Registry& registry) {
  registry.benchmark<SaxpyCuda>("saxpy_cuda")
      .axis(Axis::powers_of_two("elements", {20, 26}))
      .axis(Axis::tunable("block", {64, 128, 256, 512, 1024}));
  registry.implement<SaxpyCuda>({"mine", Backend::cuda}, [](SaxpyCuda& job, Stream& stream) {
    saxpy<<<(job.n + job.block - 1) / job.block, job.block, 0, cu::handle(stream)>>>(
        job.x.data(), job.y.data(), job.out.data(), job.n);
    cu::check_launch("saxpy");
  });
}
