// Your own CUDA kernel firing rays: particles random-walk from a point through a model, and tally
// their track length by volume.
//   build/random_walk MODEL X Y Z MEAN_FREE_PATH [PARTICLES]

#include <cstdio>
#include <peakline/cuda/runtime.cuh>
#include <peakline/cuda/scene.cuh>
#include <peakline/peakline.hpp>
#include <string>
#include <vector>

using namespace peakline;

namespace {

constexpr double absorption_chance = 0.1;

struct Random {
  std::uint64_t state;

  /// In (0, 1].
  __device__ double next() {
    std::uint64_t bits = state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return static_cast<double>((bits >> 11U) + 1) * 0x1p-53;
  }

  __device__ Vec3 direction() {
    const double z = 2 * next() - 1;
    const double turns = 2 * next();
    const double radius = sqrt(1 - z * z);
    return {radius * cospi(turns), radius * sinpi(turns), z};
  }
};

/// `tallies` is indexed by volume id. The complement is a vacuum.
__global__ void walk(cu::DeviceScene scene, Vec3 source, double mean_free_path, unsigned particles,
                     double* tallies, unsigned* lost) {
  const unsigned particle = blockIdx.x * blockDim.x + threadIdx.x;
  if (particle >= particles) {
    return;
  }
  Random random{std::uint64_t{particle} << 32U};
  Ray ray{source, random.direction()};
  std::int32_t volume = scene.find_volume(ray);
  while (true) {
    const Hit hit = scene.fire(volume, ray);
    if (hit.triangle == no_triangle) {  // it has left the model, or found a hole
      atomicAdd(lost, volume == complement ? 0U : 1U);
      return;
    }
    const double flight = volume == complement ? INFINITY : -mean_free_path * log(random.next());
    const double step = fmin(flight, hit.distance);
    atomicAdd(tallies + volume, step);
    const auto [at, heading] = ray;
    ray.origin = {at.x + step * heading.x, at.y + step * heading.y, at.z + step * heading.z};
    if (hit.distance <= flight) {
      volume = scene.next_volume(volume, hit.surface);
    } else if (random.next() <= absorption_chance) {
      return;
    } else {
      ray.direction = random.direction();
    }
  }
}

int simulate(const std::vector<std::string>& arguments) {
  const Model model = Model::load(arguments[0]);
  const Vec3 source{std::stod(arguments[1]), std::stod(arguments[2]), std::stod(arguments[3])};
  const auto particles =
      static_cast<unsigned>(arguments.size() > 5 ? std::stoul(arguments[5]) : 1'000'000);
  const std::vector<Volume>& volumes = model.mesh().volumes;

  const Device device("cuda:0");
  Stream stream(device);
  const Scene scene(model, device);
  const Buffer<double> tallies(device, static_cast<std::size_t>(volumes.back().id) + 1);
  const Buffer<unsigned> lost(device, 1);
  fill_bytes(stream, tallies, 0);
  fill_bytes(stream, lost, 0);
  walk<<<particles / 128 + 1, 128, 0, cu::handle(stream)>>>(cu::DeviceScene(scene), source,
                                                            std::stod(arguments[4]), particles,
                                                            tallies.data(), lost.data());
  cu::check_launch("walk");

  const std::vector<double> lengths = download(stream, tallies);
  for (const Volume& volume : volumes) {
    std::printf("volume %d (%s): track length %.6g a particle\n", volume.id,
                volume.material.c_str(), lengths[static_cast<std::size_t>(volume.id)] / particles);
  }
  const unsigned lost_count = download(stream, lost)[0];
  std::printf("lost: %u\n", lost_count);
  return lost_count == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 6 || argc > 7) {
      throw InvalidArgument("usage: random_walk MODEL X Y Z MEAN_FREE_PATH [PARTICLES]");
    }
    return simulate({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "random_walk: %s\n", error.what());
    return 2;
  }
}
