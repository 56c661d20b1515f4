#include "peaks/sweep/sweep.hpp"

#include <bit>
#include <numbers>
#include <numeric>

#include "suite.hpp"

namespace peakline::suite {
namespace {

constexpr std::size_t sweep_tile_bytes = Sweep::tile_words * sizeof(Word);

/// The bits of a float from 1 to 2, which a texture unit hands on unchanged.
constexpr auto float_bits_at = [](std::size_t index) {
  return word_at(index) >> 9U | std::bit_cast<Word>(1.0F);
};

/// One for each compute unit: two groups on one would hit on each other's lines in its first cache.
/// A set that fits the last cache is read whole by each. A larger one is split for the same reason.
std::vector<Route> routes_over(const DeviceInfo& device, std::size_t bytes) {
  constexpr std::size_t for_unknown_cache = 8 << 20;
  const bool is_split = bytes > (device.cache_bytes != 0 ? device.cache_bytes : for_unknown_cache);
  const auto tiles = static_cast<unsigned>(bytes / sweep_tile_bytes);
  const auto start_of = [&](std::uint64_t group) {
    return static_cast<unsigned>(group * tiles / device.compute_units);
  };
  std::vector<Route> routes;
  for (unsigned group = 0; group < device.compute_units; ++group) {
    // With one step for all, a GPU's units fall in behind each other and share their fetches.
    unsigned step = device.is_cpu ? 1 : word_at(group) % tiles;
    while (std::gcd(step, tiles) != 1) {
      ++step;
    }
    routes.push_back(is_split ? Route{start_of(group), start_of(group + 1) - start_of(group), 0, 1}
                              : Route{0, tiles, start_of(group), step});
  }
  return routes;
}

std::size_t image_bytes(const Case& setup) {
  if (setup.device().backend == Backend::cpu) {
    throw Unsupported("a CPU has no texture units; peak.cache measures its caches");
  }
  return std::bit_floor(setup.size("bytes"));
}

}  // namespace

Swept::Swept(Case& setup, std::size_t bytes)
    : words(setup.input<Word>(bytes / sweep_tile_bytes * Sweep::tile_words, float_bits_at)),
      routes(routes_over(setup.device(), bytes)),
      sweep{.routes =
                setup.input<Route>(routes.size(), [&](std::size_t group) { return routes[group]; }),
            .sums = setup.output<Word>(routes.size())} {}

void Swept::calibrate(Case& setup, unsigned least_passes) {
  const auto most = static_cast<unsigned>((std::size_t{1} << 40U) / words.size());
  sweep.passes = repeats_to_fill(setup, most, [&](Stream& stream, unsigned passes) {
    sweep.passes = passes;
    run(stream);
  });
  sweep.passes = std::max(sweep.passes, least_passes);
  setup.counter("groups", static_cast<std::int64_t>(routes.size()));
  setup.counter("passes", sweep.passes);
  setup.counter("sharing", routes.back().first != 0 ? "split" : "whole");
}

// These bytes need not come from memory, so no rated peak bounds them.
Work Swept::work() const {
  double tiles = 0;
  for (const Route& route : routes) {
    tiles += route.tiles;
  }
  return {.amount = tiles * sweep_tile_bytes * sweep.passes};
}

Mismatch Swept::check_sums(Stream& stream,
                           const std::function<unsigned(unsigned)>& place_of) const {
  std::vector<Word> tile_sums(words.size() / Sweep::tile_words);
  cpu::parallel_for(tile_sums.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t read = first * Sweep::tile_texels; read < last * Sweep::tile_texels; ++read) {
      const std::size_t word = std::size_t{4} * place_of(static_cast<unsigned>(read));
      tile_sums[read / Sweep::tile_texels] += float_bits_at(word) + float_bits_at(word + 1) +
                                              float_bits_at(word + 2) + float_bits_at(word + 3);
    }
  });
  return check_each(stream, sweep.sums, [&](std::size_t group) {
    const auto first = tile_sums.begin() + routes[group].first;
    return sweep.passes * std::accumulate(first, first + routes[group].tiles, Word{0});
  });
}

Cache::Cache(Case& setup) : Swept(setup, setup.size("bytes")) {
  if (setup.device().backend == Backend::cpu) {
    kernel = cache_kernel_cpu(*this);
  } else if (setup.device().backend == Backend::opencl) {
    kernel = cache_kernel_opencl(*this, setup.stream());
  } else if constexpr (has_cuda) {
    kernel = cache_kernel_cuda(*this);
  }
  // On a busy machine the wait for the threads would pass for the time of one pass.
  constexpr unsigned least_tiles = (32 << 20) / sweep_tile_bytes;
  calibrate(setup, least_tiles / routes.back().tiles);
}

Mismatch Cache::check(Stream& stream) const { return check_sums(stream, std::identity()); }

Texture::Texture(Case& setup) : Swept(setup, image_bytes(setup)) {
  const auto texels = static_cast<unsigned>(words.size() / 4);
  image.size_bits = static_cast<unsigned>(std::countr_zero(texels));
  if (setup.text("pattern") == "scattered") {
    // Steps of the golden ratio leave any run of reads spread evenly over the image.
    image.stride = static_cast<unsigned>(texels / std::numbers::phi) | 1U;
  }
  if (setup.device().backend == Backend::opencl) {
    kernel = texture_kernel_opencl(*this, setup.stream());
  } else if constexpr (has_cuda) {
    kernel = texture_kernel_cuda(*this, setup.stream());
  }
  calibrate(setup, 1);
  setup.remark(std::to_string(image.width()) + " x " + std::to_string(image.height()));
}

Mismatch Texture::check(Stream& stream) const {
  return check_sums(stream, [&](unsigned read) { return image.texel(read); });
}

void register_sweeps(Registry& registry) {
  registry.benchmark<Cache>("peak.cache")
      .summary("Read bandwidth over a working set, which shows each level of cache")
      .counts("a byte read", "B/s")
      .is_peak()
      .is_warm()
      .axis(working_set_axis())
      .brief_cases(one_case_a_level);
  registry.benchmark<Texture>("peak.texture")
      .summary("Reads of an RGBA float image through the texture units")
      .counts("16 bytes a texel read", "B/s")
      .is_peak()
      .is_warm()
      .axis(Axis::powers_of_two("bytes", {14, 16, 18, 20, 22})
                .within(sweep_tile_bytes, 0x1p32)
                .defaults(Effort::full,
                          Axis::powers_of_two({}, {12, 14, 16, 18, 20, 22, 24, 26}).spec().normal))
      .axis(Axis::choices("pattern", {"sequential", "scattered"})
                .defaults(Effort::normal, {"sequential", "scattered"}))
      .brief_cases([](const DeviceInfo& /*device*/, Effort effort) {
        return effort == Effort::quick ? CaseList{} : CaseList{{16 << 10}};
      });
  for (const Backend backend : built_backends()) {
    registry.implement<Cache>(ours(backend), std::mem_fn(&Swept::run));
    registry.implement<Texture>(ours(backend), std::mem_fn(&Swept::run));
  }
}

}  // namespace peakline::suite
