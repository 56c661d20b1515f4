#include "peers/embree/tree.hpp"

#include <atomic>
#include <peakline/cpu.hpp>
#include <peakline/error.hpp>

namespace peakline::suite::embree {
namespace {

std::atomic<ssize_t>& allocated() {
  static std::atomic<ssize_t> bytes = 0;
  return bytes;
}

void throw_if_failed(RTCDevice device) {
  const RTCError error = rtcGetDeviceError(device);
  if (error == RTC_ERROR_OUT_OF_MEMORY) {
    throw OutOfMemory("Embree ran out of memory");
  }
  if (error != RTC_ERROR_NONE) {
    throw Error("Embree failed with error " + std::to_string(error));
  }
}

RTCDevice open_device() {
  // On some Intel CPUs Embree keeps to 128-bit vectors unless it is told otherwise.
  const std::string settings =
      "frequency_level=simd256,threads=" + std::to_string(cpu::thread_count());
  RTCDevice device = rtcNewDevice(settings.c_str());
  throw_if_failed(device);
  rtcSetDeviceMemoryMonitorFunction(
      device,
      [](void* /*user*/, ssize_t bytes, bool /*is_after*/) {
        allocated() += bytes;
        return true;
      },
      nullptr);
  return device;
}

RTCDevice shared_device() {
  static RTCDeviceTy* const device = open_device();  // NOLINT(*-non-const-global-variables)
  return device;
}

void attach(Tree& tree, const Surface& surface, float outward) {
  tree.parts.push_back({.surface = surface.id,
                        .first_triangle = static_cast<std::uint32_t>(surface.first_triangle),
                        .outward = outward});
  const RoundedModel& source = *tree.source;
  RTCGeometry geometry = rtcNewGeometry(shared_device(), RTC_GEOMETRY_TYPE_TRIANGLE);
  rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_HIGH);
  rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                             source.vertices.data(), 0, sizeof(Point), source.vertices.size() - 1);
  rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                             source.model.mesh().triangles.data() + surface.first_triangle, 0,
                             sizeof(Triangle), surface.triangle_count);
  rtcCommitGeometry(geometry);
  rtcAttachGeometryByID(tree.scene.get(), geometry, static_cast<unsigned>(tree.parts.size() - 1));
  rtcReleaseGeometry(geometry);
}

}  // namespace

RoundedModel::RoundedModel(Model exact) : model(std::move(exact)) {
  vertices.reserve(model.mesh().vertices.size() + 1);
  for (const auto& [x, y, z] : model.mesh().vertices) {
    vertices.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
  }
  vertices.emplace_back();  // Embree reads 16 bytes at the last vertex
}

Tree::Tree(std::shared_ptr<const RoundedModel> rounded, std::optional<std::int32_t> volume)
    : source(std::move(rounded)), scene(rtcNewScene(shared_device())) {
  rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST | allows_filter);
  rtcSetSceneBuildQuality(scene.get(), RTC_BUILD_QUALITY_HIGH);
  for (const Surface& surface : source->model.mesh().surfaces) {
    const bool is_forward = !volume || surface.forward_volume == volume;
    const bool is_reverse = surface.reverse_volume == volume;
    if (surface.triangle_count != 0 && (is_forward || is_reverse)) {
      attach(*this, surface, static_cast<float>(is_forward) - static_cast<float>(is_reverse));
    }
  }
  for (unsigned id = 0; id < parts.size(); ++id) {
    rtcSetGeometryUserData(rtcGetGeometry(scene.get(), id), &parts[id]);
  }
  rtcCommitScene(scene.get());
  throw_if_failed(shared_device());
}

std::size_t allocated_bytes() { return static_cast<std::size_t>(allocated().load()); }

}  // namespace peakline::suite::embree
