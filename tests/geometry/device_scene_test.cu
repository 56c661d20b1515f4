// The queries from a user's own kernel, and captured in a graph.

#include <peakline/cuda/runtime.cuh>
#include <peakline/cuda/scene.cuh>

#include "support/graph.hpp"
#include "support/meshes.hpp"
#include "support/queries.hpp"
#include "support/rays.hpp"

namespace peakline::test {
namespace {

struct Findings {
  std::int32_t volume, next_volume;
  bool is_contained;
  double closest;
  Hit hit, hit_after;
  Vec3 normal;
};

__global__ void ask_everything(cu::DeviceScene scene, const Ray* rays, Findings* all) {
  const Ray ray = rays[blockIdx.x];
  Findings& found = all[blockIdx.x];
  found.volume = scene.find_volume(ray);
  found.is_contained = scene.contains(found.volume, ray);
  found.closest = scene.closest(found.volume, ray.origin);
  found.hit = scene.fire(found.volume, ray);
  found.hit_after = scene.fire(found.volume, ray, 15, Orientation::any, &found.hit.triangle, 1);
  found.next_volume = scene.next_volume(found.volume, found.hit.surface);
  found.normal = found.hit.surface != 0 ? scene.normal(found.volume, found.hit) : Vec3{};
}

auto is_same_hit(const Hit& hit) {
  return testing::FieldsAre(hit.distance, hit.surface, hit.triangle);
}

void expect_as_on_host(const Scene& host, const Ray& ray, const Findings& found) {
  const std::int32_t volume = host.find_volume(ray);
  const Hit hit = host.fire(volume, ray);
  const Hit after = host.fire(
      volume, ray, {.orientation = Orientation::any, .limit = 15, .history = {&hit.triangle, 1}});
  const bool is_miss = hit.surface == 0;
  const Vec3 normal = is_miss ? Vec3{} : host.model().normal(volume, hit.triangle);
  EXPECT_THAT(found, testing::FieldsAre(
                         volume, is_miss ? -1 : host.model().next_volume(volume, hit.surface), true,
                         host.closest(volume, ray.origin), is_same_hit(hit), is_same_hit(after),
                         testing::FieldsAre(normal.x, normal.y, normal.z)));
}

using CudaScene = OnScene;
INSTANTIATE_TEST_SUITE_P(On, CudaScene, testing::Values("cuda:0"), back_end_name);

TEST_P(CudaScene, AnswersAKernelAsTheHostDoes) {
  const Scene scene = scene_of(two_cubes_sharing_a_surface());
  const Scene host(scene.model());
  const std::vector<Ray> rays = random_rays(500, 9, {5, 0, 0});
  const auto on_gpu = on_device(rays);
  const auto findings = poisoned<Findings>(rays.size());
  ask_everything<<<static_cast<unsigned>(rays.size()), 1, 0, cu::handle(stream())>>>(
      cu::DeviceScene(scene), on_gpu.data(), findings.data());
  const std::vector<Findings> found = download(stream(), findings);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    expect_as_on_host(host, rays[i], found[i]);
  }
  expect_error<InvalidArgument>([&] { return cu::DeviceScene(host); }, "not on cpu");
}

TEST_P(CudaScene, ReplaysASortedBatchFromAGraph) {
  const Scene scene = scene_of(sphere(10, 3));
  const Buffer<Ray> rays(device(), 300'000);
  const Buffer<Hit> hits(device(), rays.size());
  const Graph graph(device(), [&](Stream& captured) { fire(captured, scene, 1, rays, hits); });
  for (std::uint64_t seed = 0; seed < 2; ++seed) {
    const std::vector<Ray> asked = random_rays(rays.size(), 4, {}, seed);
    upload(stream(), asked, rays);
    graph.replay(stream());
    EXPECT_TRUE(std::ranges::equal(download(stream(), hits), fired(scene, 1, asked), {},
                                   &Hit::distance, &Hit::distance));
  }
}

}  // namespace
}  // namespace peakline::test
