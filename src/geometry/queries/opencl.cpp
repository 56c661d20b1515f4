#include <fmt/format.h>

#include <peakline/copy.hpp>
#include <peakline/opencl.hpp>
#include <peakline/scan.hpp>

#include "embedded/rays_source.hpp"
#include "geometry/queries/order_scratch.hpp"
#include "runtime/opencl/stream.hpp"

namespace peakline::detail {
namespace {

constexpr unsigned usual_group_size = 128;

opencl::Grid grid_for(std::size_t count, std::size_t group_size = usual_group_size) {
  return {.groups = divide_up(count, group_size), .group_size = group_size};
}

/// An empty part of a buffer must reach the kernel as null too.
template <class T>
Span<T> or_null(Span<T> span) {
  return span.empty() ? Span<T>() : span;
}

template <class... Arguments>
void launch_in_frame(const opencl::Kernel& kernel, Stream& stream, opencl::Grid grid,
                     const rays::SceneView& view, const Arguments&... arguments) {
  kernel.launch(stream, grid, view.centre.x, view.centre.y, view.centre.z, view.scale,
                arguments...);
}

void sort_into_bins(Stream& stream, const rays::SceneView& view, Span<const double> inputs,
                    std::uint32_t width, const OrderScratch& scratch) {
  const auto kernel = [&](const char* name) {
    return opencl::Kernel(stream.device(), embedded::rays_source, name, "-DReal=double");
  };
  const auto count = static_cast<std::uint32_t>(scratch.order.size());
  fill_bytes(stream, scratch.starts, 0);
  launch_in_frame(kernel("plan_piece"), stream, {}, view, inputs, width, count, scratch.bits,
                  scratch.plan);
  launch_in_frame(kernel("count_bins"), stream, grid_for(count), view, scratch.plan, inputs, width,
                  count, scratch.bins, scratch.starts);
  peakline::scan(stream, scratch.starts, scratch.starts, ScanKind::exclusive);
  kernel("fill_bins")
      .launch(stream, grid_for(count), scratch.bins, count, scratch.starts, scratch.order);
}

}  // namespace

void answer_opencl(Stream& stream, const SceneData& scene, const BatchCall& call) {
  const BatchOptions& options = call.options;
  const bool is_f32 = options.precision == Precision::f32;
  const opencl::Kernel kernel(
      stream.device(), embedded::rays_source, "answer_piece",
      fmt::format("-DReal={} -DQUERY={}", is_f32 ? "float" : "double", call.query));
  const Span<std::byte> facets(is_f32 ? scene.facets_f32.bytes() : scene.facets_f64.bytes());
  const rays::SceneView& view = scene.view;
  const Tuned tuned = tuned_for(stream, call);
  const Binning binning = binning_for(tuned, call.count);
  const unsigned group_size = tuned.pick("group_size", usual_group_size, {32, 64, 128});
  for_each_gpu_piece(call.count, [&](std::size_t first, std::uint32_t count) {
    Span<std::uint32_t> order;
    if (const std::size_t words = OrderScratch::words_for(count, binning); words != 0) {
      const OrderScratch scratch(OpenClStream::of(stream).outer_scratch<std::uint32_t>(words),
                                 count, binning);
      sort_into_bins(stream, view,
                     call.inputs.subspan(first * call.width(), std::size_t{count} * call.width()),
                     call.width(), scratch);
      order = scratch.order;
    }
    launch_in_frame(kernel, stream, grid_for(count, group_size), view, scene.nodes, facets,
                    scene.volumes, view.volume_count, scene.surfaces, view.surface_count,
                    view.root_of_triangles, view.root_of_volumes, call.inputs,
                    or_null(call.volume.each), call.volume.all, or_null(options.limits),
                    options.limit, options.history, call.history_length(),
                    static_cast<int>(options.orientation), Span<std::byte>(call.answers),
                    call.segments, call.segments_each(), std::uint64_t{first}, count, order);
  });
}

}  // namespace peakline::detail
