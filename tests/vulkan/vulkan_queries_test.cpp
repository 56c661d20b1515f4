// In f64 the CPU's bits are the reference, and the other tests of the queries vouch for those.

#include <cmath>

#include "support/meshes.hpp"
#include "support/shared_data.hpp"
#include "support/values.hpp"
#include "vulkan/on_vulkan.hpp"

namespace peakline::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsNan;

std::vector<Hit> fired_on_cpu(const Scene& host, std::int32_t volume, const std::vector<Ray>& rays,
                              const BatchOptions& options = {}) {
  Stream stream(host.device());
  std::vector<Hit> hits(rays.size());
  fire(stream, host, volume, host_span(rays.data(), rays.size()),
       host_span(hits.data(), hits.size()), options);
  return hits;
}

std::vector<std::uint8_t> flags_of(const std::vector<Hit>& hits) {
  std::vector<std::uint8_t> flags(hits.size());
  std::ranges::transform(hits, flags.begin(),
                         [](const Hit& hit) { return hit.triangle != no_triangle ? 1 : 0; });
  return flags;
}

/// Random ones, and at every vertex and edge: from inside, the surface, a face's plane and afar.
std::vector<Ray> hard_rays(const Mesh& mesh, std::int32_t volume) {
  std::vector<Ray> rays = random_rays(2000, 8);
  const std::vector<Vec3> seams = vertices_and_midpoints(mesh, volume);
  for (const Vec3& origin : {Vec3{}, Vec3{0.3, -1.7, 2.1}, Vec3{-10, 5, 5}, Vec3{3e7, -1e7, 2e6}}) {
    std::ranges::copy(aimed_at(seams, origin), std::back_inserter(rays));
  }
  for (std::size_t i = 0; i < seams.size(); ++i) {
    rays.push_back({seams[i], rays[i].direction});
  }
  return rays;
}

class VulkanQueries : public Vulkan {
 protected:
  void expect_the_cpus_bits(const Mesh& mesh, std::int32_t volume, const std::vector<Ray>& rays) {
    const Scene host{Model(mesh)};
    const Scene scene(host.model(), device());
    for (const Orientation orientation : every_orientation) {
      for (const double limit : {infinity, 5.0, 0.0, -1.0}) {
        SCOPED_TRACE(testing::Message() << static_cast<int>(orientation) << ", limit " << limit);
        const BatchOptions options{.orientation = orientation, .limit = limit};
        const std::vector<Hit> expected = fired_on_cpu(host, volume, rays, options);
        ASSERT_TRUE(same_bits(fired(scene, volume, rays, options), expected));
        ASSERT_TRUE(same_bits(blocked(scene, volume, rays, options), flags_of(expected)));
      }
    }
  }
};
INSTANTIATE_TEST_SUITE_P(On, VulkanQueries, testing::Values("vulkan:0"), back_end_name);

TEST_P(VulkanQueries, GiveTheCpusBitsAtEverySeam) {
  expect_the_cpus_bits(cube(5), 1, hard_rays(cube(5), 1));
  expect_the_cpus_bits(sphere(5, 3), complement, hard_rays(sphere(5, 3), 1));
  const Mesh pair = two_cubes_sharing_a_surface();
  expect_the_cpus_bits(pair, 3, hard_rays(pair, 3));

  SCOPED_TRACE("ties");
  const Mesh twins = separate_cubes({{1, {}, 5}, {2, {}, 5}, {3, {}, 5}, {4, {}, 5 - 1e-12}});
  expect_the_cpus_bits(twins, complement, hard_rays(twins, 1));
}

TEST_P(VulkanQueries, GiveTheCpusBitsWithoutAFusedFma) {
  limit_to({.block_bytes = 1U << 20U, .launch_rays = 1U << 20U, .may_fuse_fma = false});
  expect_the_cpus_bits(sphere(5, 3), 1, hard_rays(sphere(5, 3), 1));
}

TEST_P(VulkanQueries, GiveTheCpusBitsAtAnyScale) {
  for (const auto& [scale, shift] : {std::pair{1.0, Vec3{1e6, -1e6, 1e6}}, {1e-6, {}}}) {
    Mesh mesh = sphere(5, 2);
    std::vector<Ray> rays = hard_rays(mesh, 1);
    for (Vec3& vertex : mesh.vertices) {
      vertex = plus(shift, scale, vertex);
    }
    for (Ray& ray : rays) {
      ray.origin = plus(shift, scale, ray.origin);
    }
    expect_the_cpus_bits(mesh, 1, rays);
  }
  for (const double length : {1e-300, 1e-30, 1e30, 1e300}) {
    std::vector<Ray> rays = random_rays(100, 4);
    for (Ray& ray : rays) {
      ray.direction = plus({}, length, ray.direction);
    }
    expect_the_cpus_bits(cube(5), 1, rays);
  }
}

// No array's share for a ray divides a block, and launches end elsewhere again.
TEST_P(VulkanQueries, TakeEachRaysOwnVolumeLimitAndHistoryAcrossBlocksAndLaunches) {
  limit_to({.block_bytes = 4096, .launch_rays = 37});
  const Scene host{Model(two_cubes_sharing_a_surface())};
  const Scene scene(host.model(), device());
  const std::vector<Ray> rays = random_rays(1000, 7);
  std::vector<std::int32_t> volumes;
  std::vector<double> limits;
  std::vector<std::uint32_t> history;
  std::vector<Hit> expected;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const std::int32_t volume = volumes.emplace_back(std::array{7, 3, complement}[i % 3]);
    const std::uint32_t first = host.fire(volume, rays[i], {Orientation::any}).triangle;
    const std::array skipped{no_triangle, i % 2 == 0 ? first : no_triangle, no_triangle};
    history.insert(history.end(), skipped.begin(), skipped.end());
    limits.push_back(static_cast<double>(i % 17));
    expected.push_back(host.fire(volume, rays[i], {Orientation::any, limits.back(), skipped}));
  }
  const auto each_volume = on_device(volumes);
  const auto each_limit = on_device(limits);
  const auto each_history = on_device(history);
  BatchOptions options{
      .orientation = Orientation::any, .limits = each_limit, .history = each_history};
  EXPECT_TRUE(same_bits(fired(scene, each_volume, rays, options), expected));
  EXPECT_EQ(blocked(scene, each_volume, rays, options), flags_of(expected));

  options.precision = Precision::f32;
  EXPECT_EQ(blocked(scene, each_volume, rays, options), flags_of(expected));
  const std::vector<Hit> rough = fired(scene, each_volume, rays, options);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    ASSERT_EQ(rough[i].triangle, expected[i].triangle) << "ray " << i;
  }
}

TEST_P(VulkanQueries, ComeCloseInF32) {
  const Scene host{Model(sphere(5, 2))};
  const Scene scene(host.model(), device());
  std::vector<Ray> rays = random_rays(500, 6);
  std::ranges::copy(aimed_at(origins_of(random_rays(100, 2)), {4e5, 3e5, -1e5}),
                    std::back_inserter(rays));
  for (const std::int32_t volume : {1, complement}) {
    for (const Orientation orientation : every_orientation) {
      const std::vector<Hit> expected = fired_on_cpu(host, volume, rays, {orientation});
      const std::vector<Hit> hits =
          fired(scene, volume, rays, {.orientation = orientation, .precision = Precision::f32});
      for (std::size_t i = 0; i < rays.size(); ++i) {
        ASSERT_THAT(hits[i], testing::FieldsAre(DoubleNear(expected[i].distance, 1e-4),
                                                expected[i].surface, expected[i].triangle))
            << "ray " << i;
      }
    }
  }
}

TEST_P(VulkanQueries, MarkWhatIsNotValidAndMissAnEmptyVolume) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  Mesh mesh = separate_cubes({{1, {}, 5}});
  mesh.volumes.push_back({9, "nothing"});
  const Scene scene = scene_of(mesh);
  std::vector<Ray> rays{
      {{}, {}}, {{}, {1, nan, 0}}, {{}, {0, 0, infinity}}, {{0, -infinity, 0}, along_x}};
  rays.resize(8, {{0, 1, 2}, along_x});
  const auto volumes = on_device<std::int32_t>({1, 1, 1, 1, 2, 1, 9, 1});
  const auto limits = on_device<double>({9, 9, 9, 9, 9, nan, 9, 9});
  for (const Precision precision : every_precision) {
    const BatchOptions options{.limits = limits, .precision = precision};
    EXPECT_THAT(distances(scene, volumes, rays, options),
                ElementsAre(IsNan(), IsNan(), IsNan(), IsNan(), IsNan(), IsNan(), infinity,
                            DoubleNear(5, 1e-5)));
    EXPECT_THAT(blocked(scene, volumes, rays, options), ElementsAre(0, 0, 0, 0, 0, 0, 0, 1));
    EXPECT_THAT(fired(scene, 1, {}, {.precision = precision}), testing::IsEmpty());
  }
}

TEST_P(VulkanQueries, LoseNoRayAtAnyVertexOrEdgeOfTheTokamaksChamber) {
  const auto path = shared_model("tokamak.h5m");
  if (!path) {
    GTEST_SKIP() << no_shared_data;
  }
  constexpr std::int32_t chamber = 2;
  const Scene host(Model::load(*path));
  const std::vector<Ray> rays =
      aimed_at(vertices_and_midpoints(host.model().mesh(), chamber), {180, 250, -27});
  const std::vector<Hit> hits = fired(Scene(host.model(), device()), chamber, rays);
  EXPECT_EQ(count_misses(hits), 0);
  EXPECT_TRUE(same_bits(hits, fired_on_cpu(host, chamber, rays)));
}

}  // namespace
}  // namespace peakline::test
