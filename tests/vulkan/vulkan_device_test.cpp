#include <numeric>
#include <peakline/allocator.hpp>
#include <peakline/fft.hpp>

#include "support/meshes.hpp"
#include "vulkan/on_vulkan.hpp"

namespace peakline::test {
namespace {

using VulkanStreams = Vulkan;
INSTANTIATE_TEST_SUITE_P(On, VulkanStreams, testing::Values("vulkan:0"), back_end_name);

TEST_P(VulkanStreams, CopyAndFillAnyBytesOfABufferOfManyBlocks) {
  limit_to({.block_bytes = 64, .launch_rays = 1});
  std::vector<std::uint8_t> expected(250);
  std::iota(expected.begin(), expected.end(), std::uint8_t{1});
  const auto buffer = on_device(expected);
  copy(stream(), buffer.subspan(3, 100), buffer.subspan(141, 100));
  std::copy_n(expected.begin() + 3, 100, expected.begin() + 141);
  for (const auto& [first, count] : {std::pair{1U, 2U}, {7U, 1U}, {12U, 5U}, {61U, 74U}}) {
    fill_bytes(stream(), buffer.subspan(first, count), static_cast<std::uint8_t>(255 - first));
    std::fill_n(expected.begin() + first, count, 255 - first);
  }
  EXPECT_EQ(download(stream(), buffer), expected);
}

TEST_P(VulkanStreams, KeepWhatTheirQueuedWorkUses) {
  const auto hits = poisoned<Hit>(50'000);
  fire(stream(), scene_of(cube(5)), 1, on_device(random_rays(hits.size(), 4)), hits);
  EXPECT_EQ(count_misses(download(stream(), hits)), 0);
}

TEST_P(VulkanStreams, ShareAnAllocator) {
  const auto pool = make_allocator(device(), AllocatorKind::pool);
  Stream other(device());
  const Span<int> first = pool->allocate<int>(stream(), 1000);
  fill_bytes(stream(), first, 1);
  pool->deallocate(stream(), first);
  const Span<int> second = pool->allocate<int>(other, 1000);
  fill_bytes(other, second, 0xFF);
  EXPECT_THAT(download(other, second), testing::Each(-1));
  pool->deallocate(other, second);
}

TEST_P(VulkanStreams, RefuseMemoryOfAnotherVulkanDevice) {
  using detail::vulkan::VulkanDevice;
  static auto& twin = *new VulkanDevice(device().info(), VulkanDevice::of(device()).physical());
  const Buffer<Ray> foreign(Device(twin), 1);
  const auto hits = poisoned<Hit>(1);
  const std::string cause = "but a span views memory of vulkan:0";
  expect_error<InvalidArgument>([&] { return download(stream(), foreign); }, cause);
  expect_error<InvalidArgument>([&] { fire(stream(), scene_of(cube(5)), 1, foreign, hits); },
                                cause);
  EXPECT_EQ(download(stream(), hits).front().triangle, 0xA5A5A5A5);
}

TEST_P(VulkanStreams, RefuseEveryOtherCallByName) {
  const auto in = on_device<float>({1, 2, 3, 4});
  const auto out = poisoned<float>(4);
  const Scene scene = scene_of(cube(5));
  const std::vector<Ray> rays{{{}, along_x}};
  const auto expect_refusal = [](const std::string& name, const std::function<void()>& call) {
    expect_error<Unsupported>(call, name + ": vulkan:0 offers only copies and the ray queries");
  };
  expect_refusal("reduce", [&] { reduce(stream(), in, out.subspan(0, 1), ReduceOp::max); });
  expect_refusal("scan", [&] { scan(stream(), in, out, ScanKind::inclusive); });
  expect_refusal("scan",
                 [&] { scan(stream(), in.subspan(0, 0), out.subspan(0, 0), ScanKind::inclusive); });
  expect_refusal("sort", [&] { sort(stream(), in, out); });
  expect_refusal("fft", [&] { static_cast<void>(FftPlan<float>(device(), 2)); });
  expect_refusal("contains", [&] { inside(scene, 1, rays); });
  expect_refusal("find_volume", [&] { located(scene, rays); });
  expect_refusal("closest", [&] { nearest(scene, 1, origins_of(rays)); });
  expect_refusal("track", [&] { tracked(scene, rays); });
  expect_error<Unsupported>([&] { return Stream::borrow(device(), nullptr); }, "borrowed");
  expect_error<InvalidArgument>([&] { return in.data(); }, "has no address");
}

}  // namespace
}  // namespace peakline::test
