#include "julia/julia.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <peakline/cpu.hpp>
#include <peakline/opencl.hpp>

#include "embedded/julia_source.hpp"
#include "julia/picture_file.hpp"
#include "julia/reference.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

// Rounding moves the edges of the set, its shadows and the floor's squares across a few pixels.
constexpr double channel_tolerance = 1.0 / 255;
constexpr double share_allowed_off = 1e-3;

/// A run of this many pixels gives one to the comparison.
std::size_t pixels_to_a_sample(std::size_t pixels, Effort effort) {
  if (effort == Effort::full) {
    return 1;
  }
  return (pixels - 1) / (effort == Effort::quick ? 1U << 14U : 1U << 18U) + 1;
}

auto prepare_opencl_drawing(Julia& job, Case& setup) {
  const bool is_cpu = setup.device().is_cpu;
  const std::size_t group_size = is_cpu ? 1 : Frame::tile_pixels;
  const opencl::Kernel kernel(
      setup.stream().device(), embedded::julia_source, "draw_tiles",
      fmt::format(
          "-cl-denorms-are-zero -DLANES={} -DGROUP_SIZE={} -DTILE_WIDTH={} -DTILE_HEIGHT={}",
          is_cpu ? 16 : 1, group_size, Frame::tile_width, Frame::tile_height));
  return [=, &job](Stream& stream) {
    const Frame& frame = job.frame;
    const std::size_t tiles = std::size_t{frame.tiles_across()} * frame.tiles_down();
    kernel.launch(stream, {.groups = tiles, .group_size = group_size}, frame.width, frame.height,
                  frame.tiles_across(), frame.channels);
    job.read_back(stream);
  };
}

Axis side_axis(std::string name, std::int64_t pixels) {
  return Axis::integers(std::move(name))
      .within(16, 16384)
      .defaults([=](const DeviceInfo& device, Effort effort) -> std::vector<Value> {
        return {device.is_cpu && effort == Effort::quick ? pixels / 6 : pixels};
      });
}

Axis output_axis() {
  return Axis::choices("output", {"device", "host"})
      .defaults([](const DeviceInfo& device, Effort effort) {
        const bool takes_both =
            effort == Effort::full || (effort == Effort::normal && !device.is_cpu);
        return takes_both ? std::vector<Value>{"device", "host"} : std::vector<Value>{"device"};
      });
}

}  // namespace

Julia::Julia(Case& setup) : setup_(&setup) {
  frame.width = static_cast<std::uint32_t>(setup.size("width"));
  frame.height = static_cast<std::uint32_t>(setup.size("height"));
  frame.channels = setup.output<float>(3 * frame.pixels());
  if (setup.text("output") == "host") {
    on_host_.resize(frame.channels.size());
    setup.poison_with(
        [this](Stream&) { std::ranges::fill(on_host_, std::numeric_limits<float>::quiet_NaN()); });
  }
}

void Julia::read_back(Stream& stream) {
  if (!on_host_.empty()) {
    download(stream, frame.channels, on_host_);
  }
}

Mismatch Julia::check(Stream& stream) const {
  const std::vector<float> channels =
      on_host_.empty() ? download(stream, frame.channels) : on_host_;
  if (setup_->has("picture")) {  // a wrong one too, to show what is wrong
    save_picture(setup_->text("picture"), frame.width, channels);
  }
  const auto stray = std::ranges::find_if_not(
      channels, [](float channel) { return channel >= 0 && channel <= 1; });
  if (stray != channels.end()) {
    const auto pixel = (stray - channels.begin()) / 3;
    return fmt::format("pixel ({}, {}) has a channel of {}", pixel % frame.width,
                       pixel / frame.width, *stray);
  }
  return compare(channels);
}

Mismatch Julia::compare(std::span<const float> channels) const {
  const std::size_t run = pixels_to_a_sample(frame.pixels(), setup_->effort());
  const std::size_t samples = frame.pixels() / run;
  std::atomic<std::size_t> off = 0;
  cpu::parallel_for(samples, [&](std::size_t first, std::size_t last) {
    for (std::size_t sample = first; sample < last; ++sample) {
      const std::size_t pixel = sample * run + random_bits(sample) % run;
      const std::array<double, 3> expected = reference_julia_pixel(
          pixel % frame.width, pixel / frame.width, frame.width, frame.height);
      if (!std::ranges::equal(channels.subspan(3 * pixel, 3), expected, [](float a, double b) {
            return std::abs(a - b) <= channel_tolerance;
          })) {
        ++off;
      }
    }
  });
  setup_->counter("pixels_compared", static_cast<std::int64_t>(samples));
  setup_->counter("pixels_off", static_cast<std::int64_t>(off));
  const auto allowed =
      static_cast<std::size_t>(share_allowed_off * static_cast<double>(samples)) + 2;
  if (off > allowed) {
    return fmt::format("{} of {} pixels differ from the reference image, and {} may", off.load(),
                       samples, allowed);
  }
  return std::nullopt;
}

void register_julia(Registry& registry) {
  registry.benchmark<Julia>("julia")
      .summary("A ray-marched quaternion Julia set with shadows; picture=FILE.png saves it")
      .counts("a pixel's ray with its shadow ray", "samples/s")
      .axis(side_axis("width", 1920))
      .axis(side_axis("height", 1080))
      .axis(output_axis())
      .axis(Axis::strings("picture").identified_by([](const Value& path) -> Value {
        require_picture_path(std::get<std::string>(path));
        return "saved";
      }));
  registry.implement<Julia>(ours(Backend::cpu), [](Julia& job, Stream& stream) {
    draw_julia_cpu(job.frame);
    job.read_back(stream);
  });
  registry.prepare<Julia>(ours(Backend::opencl), prepare_opencl_drawing);
  if constexpr (has_cuda) {
    registry.implement<Julia>(ours(Backend::cuda), [](Julia& job, Stream& stream) {
      draw_julia_cuda(stream, job.frame);
      job.read_back(stream);
    });
  }
}

}  // namespace peakline::suite
