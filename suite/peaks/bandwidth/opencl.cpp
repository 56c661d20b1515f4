#include <fmt/format.h>

#include <peakline/opencl.hpp>

#include "embedded/bandwidth_source.hpp"
#include "peaks/bandwidth/bandwidth.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

struct Shape {
  std::size_t group_size, width, rows, tiles;
};

// A CPU runs a work group on one thread, so one work item with a long loop suits it. Reading
// eight tiles side by side is 45% faster than one on a 16-core Xeon.
constexpr Shape gpu_shape{.group_size = 256, .width = 4, .rows = 1, .tiles = 1};
constexpr Shape cpu_shape{.group_size = 1, .width = 16, .rows = 4096, .tiles = 8};

const Shape& shape_for(const Case& setup) { return setup.device().is_cpu ? cpu_shape : gpu_shape; }

/// Builds a kernel, and returns the call that passes it `arguments` and then the count of vectors.
template <class... Arguments>
auto timed_kernel(const Case& setup, const char* name, std::size_t words,
                  std::size_t words_per_group, Arguments... arguments) {
  const Shape& shape = shape_for(setup);
  const opencl::Kernel kernel(
      setup.stream().device(), embedded::bandwidth_source, name,
      fmt::format("-DGROUP_SIZE={} -DWIDTH={} -DROWS={} -DTILE_WORDS={} -DTILES={}",
                  shape.group_size, shape.width, shape.rows, Read::tile_words, shape.tiles));
  const opencl::Grid grid{.groups = (words + words_per_group - 1) / words_per_group,
                          .group_size = shape.group_size};
  const std::uint64_t count = words / shape.width;
  return [=](Stream& stream) { kernel.launch(stream, grid, arguments..., count); };
}

template <class... Arguments>
auto timed_elementwise(const Case& setup, const char* name, std::size_t words,
                       Arguments... arguments) {
  const Shape& shape = shape_for(setup);
  return timed_kernel(setup, name, words, shape.group_size * shape.width * shape.rows,
                      arguments...);
}

}  // namespace

Call copy_opencl(const Case& setup, Span<const Word> input, Span<Word> output) {
  return timed_elementwise(setup, "copy_vectors", output.size(), input, output);
}

Call triad_opencl(const Case& setup, Span<const float> first, Span<const float> second,
                  Span<float> output) {
  return timed_elementwise(setup, "triad_vectors", output.size(), first, second, Triad::scale,
                           output);
}

void implement_bandwidth_opencl(Registry& registry) {
  const Implementation own = ours(Backend::opencl);
  registry.prepare<Read>(own, [](Read& job, Case& setup) {
    return timed_kernel(setup, "sum_tiles", job.input.size(),
                        Read::tile_words * shape_for(setup).tiles, job.input, job.tile_sums);
  });
  registry.prepare<Write>(own, [](Write& job, Case& setup) {
    return timed_elementwise(setup, "write_vectors", job.output.size(), job.output,
                             Write::multiplier);
  });
  registry.prepare<Copy>(
      own, [](Copy& job, Case& setup) { return copy_opencl(setup, job.input, job.output); });
  registry.prepare<Triad>(own, [](Triad& job, Case& setup) {
    return triad_opencl(setup, job.first, job.second, job.output);
  });
}

}  // namespace peakline::suite
