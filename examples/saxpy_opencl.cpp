// A benchmark of your own OpenCL kernel: run `saxpy_opencl`, and `saxpy_opencl tune`.
#include <peakline/benchmark.hpp>
#include <peakline/opencl.hpp>

using namespace peakline;

// A span arrives as two arguments: its buffer, and the index of its first element.
constexpr const char* source = R"(
kernel void saxpy(global const float* x, ulong x0, global const float* y, ulong y0,
                  global float* out, ulong out0, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) out[out0 + i] = 2 * x[x0 + i] + y[y0 + i];
})";

struct SaxpyOpenCl {
  Case& setup;
  std::size_t n = setup.size("elements");
  Span<const float> x = setup.input<float>(n, [](auto i) { return i % 100; });
  Span<const float> y = setup.input<float>(n, [](auto i) { return i % 7; });
  Span<float> out = setup.output<float>(n);

  Work work() const { return {.amount = 1.0 * n, .bytes_read = 8.0 * n, .bytes_written = 4.0 * n}; }
  Mismatch check(Stream& stream) const {
    return check_each(stream, out, [](auto i) { return 2 * (i % 100) + i % 7; });
  }
};

void peakline_register(Registry& registry) {
  registry.benchmark<SaxpyOpenCl>("saxpy_opencl")
      .axis(Axis::powers_of_two("elements", {20, 26}))
      .axis(Axis::tunable("group", {64, 128, 256}));
  registry.prepare<SaxpyOpenCl>({"mine", Backend::opencl}, [](SaxpyOpenCl& job, Case& setup) {
    const opencl::Kernel kernel(setup.stream().device(), source, "saxpy");
    return [kernel, &job, group = setup.size("group")](Stream& stream) {
      kernel.launch(stream, {(job.n + group - 1) / group, group}, job.x, job.y, job.out, job.n);
    };
  });
}
