// A benchmark of your own CPU kernel: run `saxpy`, or `peakline run saxpy --load saxpy.so`.
#include <algorithm>
#include <peakline/benchmark.hpp>

using namespace peakline;

struct Saxpy {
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
  registry.benchmark<Saxpy>("saxpy").axis(Axis::powers_of_two("elements", {20, 26}));
  registry.implement<Saxpy>({.name = "mine", .backend = Backend::cpu}, [](Saxpy& job, Stream&) {
    cpu::parallel_for(job.n, [&](std::size_t first, std::size_t last) {
      std::transform(job.x.data() + first, job.x.data() + last, job.y.data() + first,
                     job.out.data() + first, [](float x, float y) { return 2 * x + y; });
    });
  });
}
