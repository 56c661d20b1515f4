#include "peaks/fma/fma.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "suite.hpp"

namespace peakline::suite {
namespace {

struct Half {
  static constexpr const char* name = "f16";
  std::uint16_t bits;
};

/// Beyond these the values would no longer be whole numbers of the type.
unsigned most_rotations(FmaType type) { return type == FmaType::f16 ? 1U << 10U : 1U << 23U; }

std::size_t threads_to_fill(const DeviceInfo& device) {
  if (!device.is_cpu) {
    return std::size_t{device.compute_units} * 4 * gpu_group_size;  // one wave of blocks
  }
  return std::size_t{device.compute_units} * (device.backend == Backend::cpu ? 1 : 16);
}

/// The shapes that can be the best on this kind of device, likeliest first, within the case's axes.
std::vector<FmaShape> candidates(const Case& setup, FmaType type, std::size_t element_size) {
  const DeviceInfo& device = setup.device();
  const unsigned gpu_width = type == FmaType::f16 ? 2 : 1;
  const unsigned cpu_width =
      std::clamp(device.vector_bytes / static_cast<unsigned>(element_size), 1U, 16U);
  std::vector<FmaShape> shapes;
  for (FmaShape shape :
       device.is_cpu ? std::vector<FmaShape>{{cpu_width, 12}, {cpu_width, 8}, {cpu_width, 16}}
                     : std::vector<FmaShape>{{gpu_width, 16}, {gpu_width, 8}, {4, 4}}) {
    shape.width = setup.has("width") ? static_cast<unsigned>(setup.size("width")) : shape.width;
    shape.chains = setup.has("chains") ? static_cast<unsigned>(setup.size("chains")) : shape.chains;
    if (std::ranges::count(shapes, shape) == 0) {
      shapes.push_back(shape);
    }
  }
  // An integer multiplier is slow enough for any of them to fill it.
  const bool takes_first = setup.effort() == Effort::quick || type >= FmaType::i32;
  shapes.resize(takes_first ? 1 : shapes.size());
  return shapes;
}

/// One shape, with enough rotations to take a measurable time.
class Calibrated {
 public:
  Calibrated(Case& setup, FmaLaunch launch)
      : launch_(launch), kernel_(kernel_for(setup.stream().device())) {
    const double threshold = setup.effort() == Effort::quick ? 2e-3 : 8e-3;
    const auto time = [&] { return setup.time([&](Stream& stream) { run(stream); }); };
    idle_seconds_ = time();
    double seconds = 0;
    for (launch_.rotations = 1;; launch_.rotations *= 2) {
      seconds = time() - idle_seconds_;
      if (seconds >= std::max(threshold, 20 * idle_seconds_) ||
          launch_.rotations == most_rotations(launch_.type)) {
        break;
      }
    }
    rate_ = flops() / seconds;
  }

  void run(Stream& stream) const { kernel_(stream, launch_); }

  [[nodiscard]] const FmaLaunch& launch() const { return launch_; }
  [[nodiscard]] double idle_seconds() const { return idle_seconds_; }
  [[nodiscard]] double rate() const { return rate_; }

  [[nodiscard]] double flops() const {
    return 2.0 * steps_per_rotation * launch_.rotations * launch_.shape.values() *
           static_cast<double>(launch_.sums.size());
  }

 private:
  [[nodiscard]] PeakKernel<FmaLaunch> kernel_for(const Device& device) const {
    if (device.backend() == Backend::opencl) {
      return build_fma_opencl(device, launch_.type, launch_.shape);
    }
    if constexpr (has_cuda) {
      if (device.backend() == Backend::cuda) {
        return run_fma_cuda;
      }
    }
    return [](Stream& /*stream*/, const FmaLaunch& launch) { run_fma_cpu(launch); };
  }

  FmaLaunch launch_;
  PeakKernel<FmaLaunch> kernel_;
  double idle_seconds_ = 0;
  double rate_ = 0;
};

Calibrated fastest_shape(Case& setup, FmaType type, std::size_t element_size) {
  const DeviceInfo& device = setup.device();
  if ((type == FmaType::f16 && !device.has_f16) || (type == FmaType::f64 && !device.has_f64)) {
    throw Unsupported(fmt::format("{} offers no {} arithmetic", device.id, setup.text("type")));
  }
  const auto sums = setup.output<std::uint32_t>(threads_to_fill(device));
  std::optional<Calibrated> best;
  std::string refusal;
  for (const FmaShape shape : candidates(setup, type, element_size)) {
    try {
      Calibrated tried(setup, {.type = type, .shape = shape, .sums = sums});
      if (!best || tried.rate() > best->rate()) {
        best = std::move(tried);
      }
    } catch (const Unsupported& error) {
      refusal = error.what();
    }
  }
  if (!best) {
    throw Unsupported(refusal);
  }
  const FmaLaunch& launch = best->launch();
  setup.counter("width", launch.shape.width);
  setup.counter("chains", launch.shape.chains);
  setup.counter("rotations", launch.rotations);
  setup.counter("threads", static_cast<std::int64_t>(launch.sums.size()));
  setup.counter("flops", best->flops());
  setup.counter("zero_rotation_seconds", best->idle_seconds());
  setup.remark(fmt::format("width {}, {} chains, {} rotations", launch.shape.width,
                           launch.shape.chains, launch.rotations));
  return *best;
}

template <class T>
struct Fma {
  static constexpr auto type =
      static_cast<FmaType>(sizeof(T) / 4 + (std::is_integral_v<T> ? 2 : 0));

  std::string type_name;
  Calibrated kernel;

  explicit Fma(Case& setup)
      : type_name(setup.text("type")), kernel(fastest_shape(setup, type, sizeof(T))) {}

  [[nodiscard]] Work work() const {
    return {.amount = kernel.flops(),
            .flops = kernel.flops(),
            .flop_type = type_name,
            .overhead_seconds = kernel.idle_seconds()};
  }

  [[nodiscard]] Mismatch check(Stream& stream) const {
    const FmaLaunch& launch = kernel.launch();
    const std::size_t values = launch.shape.values();
    return check_each(stream, launch.sums, [&](std::size_t thread) {
      return values * (values - 1) / 2 + values * (thread % thread_variety + launch.rotations);
    });
  }
};

}  // namespace

void register_fma(Registry& registry) {
  using FmaTypes = Types<float, double, Half, std::int32_t, std::int64_t>;
  const auto unset_or = [](const char* name, const std::vector<Value>& values) {
    return Axis::choices(name, values).defaults(Effort::normal, {});
  };
  registry.benchmark<Fma>("peak.fma", FmaTypes{})
      .summary("Chains of dependent multiply-adds; with width or chains unset, the best shape")
      .counts("2 flops a multiply-add", "FLOP/s")
      .is_peak()
      .default_types({"f32", "f64", "f16", "i32"})
      .axis(unset_or("width", {1, 2, 4, 8, 16}))
      .axis(unset_or("chains", {1, 2, 4, 8, 12, 16}));
  for (const Backend backend : built_backends()) {
    registry.implement<Fma>(ours(backend), FmaTypes{},
                            [](auto& problem, Stream& stream) { problem.kernel.run(stream); });
  }
}

}  // namespace peakline::suite
