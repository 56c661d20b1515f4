#include "fft/fft.hpp"

#include <fmt/format.h>

#include <cmath>

#include "suite.hpp"

namespace peakline::suite {
namespace {

std::size_t batch_of(const Case& setup) {
  const std::size_t batch = setup.size("points") / setup.size("length");
  if (batch == 0) {
    throw Unsupported(fmt::format("{} points are too few for a transform of {}; raise -a points",
                                  setup.size("points"), setup.size("length")));
  }
  return batch;
}

std::vector<Value> default_lengths(const DeviceInfo& device, Effort effort) {
  if (effort == Effort::quick) {
    return {512};
  }
  if (effort == Effort::normal) {
    return {512, 1000, 4093, 65536};
  }
  std::vector<Value> lengths{8,    32,   128,   512,   1000,  1009,   2048,   4093,
                             4096, 6561, 16384, 32768, 65536, 100000, 1 << 20};
  if (!device.is_cpu) {  // FFTW would take minutes to plan these
    lengths.insert(lengths.end(), {1000003, 1 << 22, 1 << 24});
  }
  return lengths;
}

std::vector<Value> default_points(const DeviceInfo& device, Effort effort) {
  if (effort == Effort::quick) {
    return {device.is_cpu ? 1 << 18 : 1 << 22};
  }
  return {1 << 25};
}

/// OpenCL compiles each length, and FFTW measures plans for it.
CaseList brief_fft_cases(const DeviceInfo& device, Effort effort) {
  if (device.backend == Backend::opencl && device.is_cpu && effort == Effort::quick) {
    return {};
  }
  if (device.backend == Backend::cuda) {
    return {{"f32", 512}, {"f32", 4093}, {"f32", 65536}};
  }
  return {{"f32", 512}};
}

}  // namespace

template <class T>
Fft<T>::Fft(Case& setup)
    : length(setup.size("length")),
      batch(batch_of(setup)),
      direction(setup.text("direction") == "inverse" ? FftDirection::inverse
                                                     : FftDirection::forward),
      is_in_place(setup.text("output") == "in_place"),
      output(setup.output<std::complex<T>>(batch * length)),
      setup_(&setup),
      signals_(length) {
  input = setup.input<std::complex<T>>(output.size(), signals_);
  if (is_in_place) {
    setup.restore_with([from = input, to = output](Stream& stream) { copy(stream, from, to); });
    input = output;
  }
  setup.counter("batch", static_cast<std::int64_t>(batch));
}

template <class T>
Work Fft<T>::work() const {
  const auto bytes = static_cast<double>(output.size_bytes());
  const double flops =
      5 * static_cast<double>(output.size()) * std::log2(static_cast<double>(length));
  return {.amount = flops,
          .bytes_read = bytes,
          .bytes_written = bytes,
          .flops = flops,
          .flop_type = detail::type_name<T>()};
}

template <class T>
Mismatch Fft<T>::check(Stream& stream) const {
  const FftVerdict verdict = signals_.judge(stream, output, direction);
  if (!verdict.mismatch) {
    setup_->counter("relative_error", verdict.relative_error);
  }
  return verdict.mismatch;
}

void register_fft(Registry& registry) {
  registry.benchmark<Fft>("fft", FftTypes{})
      .summary("A batch of one-dimensional complex Fourier transforms")
      .counts("one of a transform's 5 N log2 N flops", "FLOP/s")
      .tunes_library("length", {Backend::cuda, Backend::opencl})
      .brief_cases(brief_fft_cases)
      .axis(Axis::powers_of_two("length").within(1, longest_fft).defaults(default_lengths))
      .axis(Axis::powers_of_two("points").within(1, 0x1p58).defaults(default_points))
      .axis(Axis::choices("direction", {"forward", "inverse"}).defaults(Effort::full, {"forward"}))
      .axis(Axis::choices("output", {"separate", "in_place"}).defaults(Effort::full, {"separate"}));
  const auto plan_ours = []<class T>(Fft<T>& job, Case& setup) {
    const FftPlan<T> plan(setup.stream().device(), job.length);
    setup.counter("workspace_bytes", static_cast<std::int64_t>(plan.workspace_bytes(job.batch)));
    return
        [&job, plan](Stream& stream) { fft(stream, plan, job.input, job.output, job.direction); };
  };
  for (const Backend backend : built_backends()) {
    registry.prepare<Fft>(ours(backend), FftTypes{}, plan_ours);
  }
}

}  // namespace peakline::suite
