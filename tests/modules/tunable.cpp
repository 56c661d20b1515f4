// A benchmark whose time is a formula of its tunable axes, and whose shapes go wrong in every way.

#include <csignal>
#include <cstdlib>
#include <peakline/benchmark.hpp>

namespace peakline::test {
namespace {

struct Tiled {
  std::int64_t size;
  std::int64_t block;
  std::string order;
  Span<int> output;

  explicit Tiled(Case& setup)
      : size(setup.integer("size")),
        block(setup.integer("block")),
        order(setup.text("order")),
        output(setup.output<int>(1)) {
    if (block == 16 && size == 3) {
      static_cast<void>(std::signal(SIGSEGV, SIG_DFL));
      static_cast<void>(std::raise(SIGSEGV));
    }
    if (block == 8) {
      throw Unsupported("the block is too large");
    }
  }

  /// A negative overhead adds to every sample, and drowns the real time. The nearer the block is
  /// to the size the better, but a block of 16 would beat them all.
  [[nodiscard]] Work work() const {
    const auto distance = static_cast<double>(block == 16 ? -1 : std::abs(block - size));
    const double slowdown = std::getenv("TILED_IS_SLOW") != nullptr ? 2 : 1;
    return {.amount = 1,
            .overhead_seconds = -1000 * slowdown * (2 + distance + (order == "rows" ? 0 : 1))};
  }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    return check_each(stream, output, [](std::size_t) { return 7; });
  }
};

void tile(Tiled& job, Stream& /*stream*/) {
  if (job.block == 16 && job.size != 5) {
    throw Error("no such launch");
  }
  *job.output.data() = job.block == 16 ? 0 : 7;
}

}  // namespace
}  // namespace peakline::test

void peakline_register(peakline::Registry& registry) {
  using peakline::Axis;
  registry.benchmark<peakline::test::Tiled>("tiled")
      .axis(Axis::integers("size", {1, 4}))
      .axis(Axis::tunable("block", {1, 2, 4, 8, 16}))
      .axis(Axis::tunable("order", {"rows", "columns"}));
  registry.implement<peakline::test::Tiled>({.name = "mine"}, peakline::test::tile);
}
