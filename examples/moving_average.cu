// Smooths a signal and picks out its high readings, with a type and operators of its own:
//
//   build/moving_average
//
// An exponential average, y[i] = 0.99 y[i - 1] + 0.01 x[i], looks serial. But each step is a linear
// map, and composing maps is associative, so a scan gives every y[i] in one pass.

#include <cmath>
#include <cstdio>
#include <peakline/cuda/compact.cuh>
#include <peakline/cuda/reduce.cuh>
#include <peakline/cuda/scan.cuh>
#include <peakline/peakline.hpp>
#include <vector>

using namespace peakline;

namespace {

/// y -> scale * y + shift
struct Step {
  double scale;
  double shift;
};

void run() {
  std::vector<Step> steps(1'000'000);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    steps[i] = {.scale = 0.99, .shift = 0.01 * std::sin(0.001 * static_cast<double>(i))};
  }

  const Device device("cuda:0");
  Stream stream(device);
  const Buffer<Step> averages(device, steps.size());
  const Buffer<double> peak(device, 1);
  const Buffer<std::uint64_t> count(device, 1);
  upload(stream, steps, averages);

  const auto then = [] __device__(Step first, Step second) {
    return Step{second.scale * first.scale, second.scale * first.shift + second.shift};
  };
  cu::scan(stream, averages, averages, ScanKind::inclusive, then, Step{1, 0});
  cu::transform_reduce(
      stream, averages, peak, [] __device__(Step step) { return step.shift; }, cu::Max<double>{},
      cu::Max<double>::identity);
  cu::compact(
      stream, averages, [] __device__(Step step) { return step.shift > 0.9; }, averages, count);

  std::printf("the average peaks at %.4f, and is over 0.9 at %zu readings\n",
              download(stream, peak)[0], download(stream, count)[0]);
}

}  // namespace

int main() {
  try {
    run();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "moving_average: %s\n", error.what());
    return 2;
  }
}
