#include <memory>
#include <peakline/cuda/runtime.cuh>

#include "peaks/block_sum.cuh"
#include "peaks/sweep/sweep.hpp"

namespace peakline::suite {
namespace {

static_assert(Sweep::tile_texels == gpu_group_size, "a thread reads 16 bytes of each tile");

struct FromMemory {
  const uint4* vectors;

  __device__ Word operator()(unsigned read) const {
    const uint4 words = __ldg(vectors + read);
    return words.x + words.y + words.z + words.w;
  }
};

struct FromTexture {
  cudaTextureObject_t texture;
  Image image;

  __device__ Word operator()(unsigned read) const {
    const unsigned texel = image.texel(read);
    const auto colour = tex2D<float4>(texture, static_cast<float>(texel & (image.width() - 1)),
                                      static_cast<float>(texel >> image.width_bits()));
    return __float_as_uint(colour.x) + __float_as_uint(colour.y) + __float_as_uint(colour.z) +
           __float_as_uint(colour.w);
  }
};

template <class Source>
__global__ void __launch_bounds__(gpu_group_size, 1)
    sweep_tiles(Source source, const Route* routes, unsigned passes, Word* sums) {
  const Route route = routes[blockIdx.x];
  unsigned place = route.start * gpu_group_size + threadIdx.x;
  Word sum = 0;
#pragma unroll 16
  for (unsigned left = route.tiles * passes; left > 0; --left) {
    sum += source(route.first * gpu_group_size + place);
    place = route.after(place, gpu_group_size);
  }
  write_block_sum(sum, sums);
}

template <class Source>
void launch_sweep(Stream& stream, Source source, const Sweep& sweep) {
  sweep_tiles<<<static_cast<unsigned>(sweep.sums.size()), gpu_group_size, 0, cu::handle(stream)>>>(
      source, sweep.routes.data(), sweep.passes, sweep.sums.data());
  cu::check_launch("sweeping a working set");
}

std::shared_ptr<cudaArray> copy_to_array(const Texture& job, Stream& stream) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
  cudaArray_t array = nullptr;
  cu::check(cudaMallocArray(&array, &format, job.image.width(), job.image.height()),
            "allocating an image");
  std::shared_ptr<cudaArray> owner(array, cudaFreeArray);
  const std::size_t row_bytes = job.image.width() * sizeof(float4);
  cu::check(
      cudaMemcpy2DToArrayAsync(array, 0, 0, job.words.data(), row_bytes, row_bytes,
                               job.image.height(), cudaMemcpyDeviceToDevice, cu::handle(stream)),
      "filling an image");
  return owner;
}

}  // namespace

PeakKernel<Sweep> cache_kernel_cuda(const Cache& job) {
  const FromMemory source{reinterpret_cast<const uint4*>(job.words.data())};
  return [source](Stream& stream, const Sweep& sweep) { launch_sweep(stream, source, sweep); };
}

PeakKernel<Sweep> texture_kernel_cuda(const Texture& job, Stream& stream) {
  const std::shared_ptr<cudaArray> array = copy_to_array(job, stream);
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array.get();
  cudaTextureDesc nearest_texel{};
  nearest_texel.addressMode[0] = nearest_texel.addressMode[1] = cudaAddressModeClamp;
  FromTexture source{.texture = 0, .image = job.image};
  cu::check(cudaCreateTextureObject(&source.texture, &resource, &nearest_texel, nullptr),
            "creating a texture");
  const std::shared_ptr<void> owner(
      nullptr, [array, texture = source.texture](void*) { cudaDestroyTextureObject(texture); });
  return [owner, source](Stream& on, const Sweep& sweep) { launch_sweep(on, source, sweep); };
}

}  // namespace peakline::suite
