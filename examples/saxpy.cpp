// A benchmark of your own CPU kernel: run `saxpy`, or `peakline run saxpy --load saxpy.so`.
#include <peakline/benchmark.hpp>

using namespace peakline;

struct Saxpy {
  Case& setup;
  std::size_t n = setup.size("elements");
  Span<const float> x = setup.input<float>(n, [](auto i) { return i % 100; });
  Span<const float> y = setup.input<float>(n, [](auto i) { return i % 7; });
  Span<float> out = setup.output<float>(n);

  [[nodiscard]] Work work() const {
    const auto count = static_cast<double>(n);
    return {.amount = count, .bytes_read = 8 * count, .bytes_written = 4 * count};
  }
  [[nodiscard]] Mismatch check(Stream& stream) const {
    return check_each(stream, out, [](auto i) { return 2 * (i % 100) + i % 7; });
  }
};

void peakline_register(Registry& registry) {
  registry.benchmark<Saxpy>("saxpy").axis(Axis::powers_of_two("elements", {20, 26}));
  registry.implement<Saxpy>({.name = "mine", .backend = Backend::cpu}, [](Saxpy& job, Stream&) {
    cpu::parallel_for(job.n, [x = job.x.data(), y = job.y.data(), out = job.out.data()](
                                 std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) {
        out[i] = 2 * x[i] + y[i];
      }
    });
  });
}
