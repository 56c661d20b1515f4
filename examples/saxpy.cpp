// Benchmarks your own kernel: peakline run saxpy --load build/examples/saxpy.so
#include <algorithm>
#include <peakline/benchmark.hpp>

using namespace peakline;

struct Saxpy {
  Span<const float> x, y;
  Span<float> out;

  explicit Saxpy(Case& setup)
      : x(setup.input<float>(setup.size("elements"), [](std::size_t i) { return i % 100; })),
        y(setup.input<float>(x.size(), [](std::size_t i) { return i % 7; })),
        out(setup.output<float>(x.size())) {}

  [[nodiscard]] Work work() const {
    const auto n = static_cast<double>(x.size());
    return {.amount = n, .bytes_read = 8 * n, .bytes_written = 4 * n, .flops = 2 * n};
  }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    return check_each(stream, out, [](std::size_t i) { return 2 * (i % 100) + i % 7; });
  }
};

void peakline_register(Registry& registry) {
  registry.benchmark<Saxpy>("saxpy").axis(Axis::powers_of_two("elements", {20, 26}));
  registry.implement<Saxpy>({.name = "mine", .backend = Backend::cpu}, [](Saxpy& job, Stream&) {
    const float* x = job.x.data();
    const float* y = job.y.data();
    float* out = job.out.data();
    cpu::parallel_for(job.x.size(), [=](std::size_t first, std::size_t last) {
      std::transform(x + first, x + last, y + first, out + first,
                     [](float a, float b) { return 2 * a + b; });
    });
  });
}
