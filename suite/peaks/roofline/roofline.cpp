#include "peaks/roofline/roofline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <peakline/opencl.hpp>

#include "embedded/roofline_source.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

// With at most 2048 steps, a quarter of a tile's sum stays a whole number of an f32.
constexpr auto small_number_at = [](std::size_t index) { return word_at(index) >> 22U; };
constexpr double highest_intensity = 1024;

template <class T>
PeakKernel<Mix<T>> mix_kernel_opencl(const Device& device) {
  const DeviceInfo& info = device.info();
  const std::size_t group_size = info.is_cpu ? 1 : gpu_group_size;
  const std::size_t vector_bytes = info.is_cpu ? std::clamp(info.vector_bytes, 16U, 64U) : 16;
  const opencl::Kernel kernel(
      device, embedded::roofline_source, "mix_tiles",
      fmt::format("-DGROUP_SIZE={0} -DT={1} -DVECTOR={1}{2} -DWIDTH={2} -DVECTORS={3} "
                  "-DTILE_SIZE={4}",
                  group_size, sizeof(T) == 4 ? "float" : "double", vector_bytes / sizeof(T),
                  Mix<T>::vectors, Mix<T>::tile_size));
  return [=](Stream& stream, const Mix<T>& mix) {
    kernel.launch(stream, {.groups = mix.tile_sums.size(), .group_size = group_size}, mix.input,
                  mix.tile_sums, mix.steps, mix.factor, mix.term);
  };
}

template <class T>
PeakKernel<Mix<T>> mix_kernel(const Device& device) {
  if (sizeof(T) == 8 && !device.info().has_f64) {
    throw Unsupported(device.info().id + " offers no f64 arithmetic");
  }
  if (device.backend() == Backend::opencl) {
    return mix_kernel_opencl<T>(device);
  }
  if constexpr (has_cuda) {
    if (device.backend() == Backend::cuda) {
      return [](Stream& stream, const Mix<T>& mix) { run_mix_cuda(stream, mix); };
    }
  }
  return [](Stream& /*stream*/, const Mix<T>& mix) { run_mix_cpu(mix); };
}

/// The large size, or less where its arithmetic would take a compute unit over a few milliseconds.
std::size_t mixed_bytes(const DeviceInfo& device, double intensity) {
  constexpr double flops_a_unit = 0x1p29;
  return std::min(large_bytes(device),
                  static_cast<std::size_t>(flops_a_unit * device.compute_units / intensity));
}

}  // namespace

template <class T>
Roofline<T>::Roofline(Case& setup) : kernel(mix_kernel<T>(setup.stream().device())) {
  const double intensity = setup.real("intensity");
  const std::size_t tiles = mixed_bytes(setup.device(), intensity) / sizeof(T) / mix.tile_size;
  mix.input = setup.input<T>(tiles * mix.tile_size, small_number_at);
  mix.tile_sums = setup.output<Word>(tiles);
  mix.steps = static_cast<unsigned>(std::lround(intensity * sizeof(T) / 2));
  setup.counter("steps", mix.steps);
}

template <class T>
Work Roofline<T>::work() const {
  const double flops = 2.0 * mix.steps * static_cast<double>(mix.input.size());
  return {.amount = flops,
          .bytes_read = static_cast<double>(mix.input.size_bytes()),
          .flops = flops,
          .flop_type = sizeof(T) == 4 ? "f32" : "f64"};
}

template <class T>
Mismatch Roofline<T>::check(Stream& stream) const {
  return check_each(stream, mix.tile_sums, [&](std::size_t tile) {
    Word sum = 0;
    for (std::size_t index = tile * mix.tile_size; index < (tile + 1) * mix.tile_size; ++index) {
      sum += small_number_at(index) + mix.steps - 1;
    }
    return sum;
  });
}

void register_roofline(Registry& registry) {
  using FloatTypes = Types<float, double>;
  registry.benchmark<Roofline>("peak.roofline", FloatTypes{})
      .summary("Arithmetic on an array from memory, at a chosen number of flops a byte")
      .counts("2 flops a multiply-add", "FLOP/s")
      .is_peak()
      .default_types({"f32", "f64"})
      .axis(Axis::floats("intensity", {0.5, 1, 2, 4, 8, 16, 32, 64, 128})
                .within(0.5, highest_intensity)
                .defaults(Effort::quick, {0.5, 4.0, 16.0, 128.0}))
      .brief_cases([](const DeviceInfo& /*device*/, Effort effort) {
        return effort == Effort::quick
                   ? CaseList{}
                   : CaseList{{"f32", 0.5}, {"f32", 4.0}, {"f32", 16.0}, {"f32", 128.0}};
      });
  for (const Backend backend : built_backends()) {
    registry.implement<Roofline>(ours(backend), FloatTypes{},
                                 [](auto& job, Stream& stream) { job.kernel(stream, job.mix); });
  }
}

}  // namespace peakline::suite
