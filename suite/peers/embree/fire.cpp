#include <algorithm>
#include <cmath>

#include "peers/embree/queries.hpp"

namespace peakline::suite::embree {
namespace {

RTCRayHit query_of(const Ray& ray) {
  RTCRayHit query{};
  query.ray.org_x = static_cast<float>(ray.origin.x);
  query.ray.org_y = static_cast<float>(ray.origin.y);
  query.ray.org_z = static_cast<float>(ray.origin.z);
  query.ray.dir_x = static_cast<float>(ray.direction.x);
  query.ray.dir_y = static_cast<float>(ray.direction.y);
  query.ray.dir_z = static_cast<float>(ray.direction.z);
  query.ray.tfar = HUGE_VALF;
  query.ray.mask = ~0U;
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  return query;
}

bool is_entry(const Part& part, const RTCRay& ray, const RTCHit& hit) {
  return (hit.Ng_x * ray.dir_x + hit.Ng_y * ray.dir_y + hit.Ng_z * ray.dir_z) * part.outward < 0;
}

void refuse_entries(const RTCFilterFunctionNArguments* candidate) {
  if (is_entry(*static_cast<const Part*>(candidate->geometryUserPtr),
               rtcGetRayFromRayN(candidate->ray, 1, 0), rtcGetHitFromHitN(candidate->hit, 1, 0))) {
    *candidate->valid = 0;
  }
}

/// A ray that starts inside nearly always meets an exit first, so only the others pay for a filter.
Hit first_exit(const Tree& tree, const Ray& ray, RTCRayHit& answer) {
  if (answer.hit.geomID != RTC_INVALID_GEOMETRY_ID &&
      is_entry(tree.parts[answer.hit.geomID], answer.ray, answer.hit)) {
    answer = query_of(ray);
    intersect_filtered(tree.scene.get(), &answer, refuse_entries);
  }
  if (answer.hit.geomID == RTC_INVALID_GEOMETRY_ID) {
    return {.distance = HUGE_VAL, .surface = 0, .triangle = no_triangle};
  }
  const Part& part = tree.parts[answer.hit.geomID];
  return {.distance = answer.ray.tfar,
          .surface = part.surface,
          .triangle = part.first_triangle + answer.hit.primID};
}

void fire_singly(const Tree& tree, std::span<const Ray> rays, std::span<Hit> hits) {
  for (std::size_t i = 0; i < rays.size(); ++i) {
    RTCRayHit query = query_of(rays[i]);
    intersect(rtcIntersect1, &query, tree.scene.get());
    hits[i] = first_exit(tree, rays[i], query);
  }
}

template <class Packet>
void put(const RTCRayHit& query, Packet& packet, std::size_t lane) {
  packet.ray.org_x[lane] = query.ray.org_x;
  packet.ray.org_y[lane] = query.ray.org_y;
  packet.ray.org_z[lane] = query.ray.org_z;
  packet.ray.dir_x[lane] = query.ray.dir_x;
  packet.ray.dir_y[lane] = query.ray.dir_y;
  packet.ray.dir_z[lane] = query.ray.dir_z;
  packet.ray.tfar[lane] = query.ray.tfar;
  packet.ray.mask[lane] = query.ray.mask;
  packet.hit.geomID[lane] = query.hit.geomID;
}

template <class Packet, unsigned Width, auto Intersect>
void fire_packets(const Tree& tree, std::span<const Ray> rays, std::span<Hit> hits) {
  alignas(sizeof(int) * Width) std::array<int, Width> all_valid{};
  all_valid.fill(-1);
  Packet packet{};
  std::size_t first = 0;
  for (; first + Width <= rays.size(); first += Width) {
    for (unsigned lane = 0; lane < Width; ++lane) {
      put(query_of(rays[first + lane]), packet, lane);
    }
    intersect(Intersect, &packet, all_valid.data(), tree.scene.get());
    for (unsigned lane = 0; lane < Width; ++lane) {
      RTCRayHit answer =
          rtcGetRayHitFromRayHitN(reinterpret_cast<RTCRayHitN*>(&packet), Width, lane);
      hits[first + lane] = first_exit(tree, rays[first + lane], answer);
    }
  }
  fire_singly(tree, rays.subspan(first), hits.subspan(first));
}

void fire_streams(const Tree& tree, std::span<const Ray> rays, std::span<Hit> hits) {
  std::array<RTCRayHit, 256> stream{};
  for (std::size_t first = 0; first < rays.size(); first += stream.size()) {
    const std::size_t count = std::min(stream.size(), rays.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      stream[i] = query_of(rays[first + i]);
    }
    intersect_stream(tree.scene.get(), stream.data(), static_cast<unsigned>(count));
    for (std::size_t i = 0; i < count; ++i) {
      hits[first + i] = first_exit(tree, rays[first + i], stream[i]);
    }
  }
}

}  // namespace

std::vector<Method> fire_methods() {
  std::vector<Method> methods{{"single", fire_singly},
                              {"packet4", fire_packets<RTCRayHit4, 4, rtcIntersect4>},
                              {"packet8", fire_packets<RTCRayHit8, 8, rtcIntersect8>},
                              {"packet16", fire_packets<RTCRayHit16, 16, rtcIntersect16>}};
  if (has_streams) {
    methods.push_back({"stream", fire_streams});
  }
  return methods;
}

}  // namespace peakline::suite::embree
