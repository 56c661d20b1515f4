#include <fmt/format.h>

#include <array>
#include <memory>
#include <peakline/opencl.hpp>

#include "embedded/sweep_source.hpp"
#include "peaks/opencl_calls.hpp"
#include "peaks/sweep/sweep.hpp"

namespace peakline::suite {
namespace {

PeakKernel<Sweep> sweep_kernel(const Device& device, Span<const Word> source, Image image,
                               const char* options) {
  const std::size_t group_size = device.info().is_cpu ? 1 : gpu_group_size;
  const opencl::Kernel kernel(
      device, embedded::sweep_source, "sweep_tiles",
      fmt::format("-DGROUP_SIZE={} -DTILE_TEXELS={} {}", group_size, Sweep::tile_texels, options));
  return [=](Stream& stream, const Sweep& sweep) {
    kernel.launch(stream, {.groups = sweep.sums.size(), .group_size = group_size}, source,
                  sweep.routes, sweep.sums, sweep.passes, image.stride, image.size_bits);
  };
}

void require_room_for(const Image& image, const Stream& stream) {
  auto* const device = queue_property<cl_device_id>(stream, CL_QUEUE_DEVICE);
  std::size_t widest = 0;  // and it stays so on a device without images
  clGetDeviceInfo(device, CL_DEVICE_IMAGE2D_MAX_WIDTH, sizeof widest, &widest, nullptr);
  if (image.width() > widest) {
    const std::string& id = stream.device().info().id;
    throw Unsupported(widest == 0 ? id + " offers no images"
                                  : fmt::format("{} offers no image wider than {}", id, widest));
  }
}

std::shared_ptr<_cl_mem> copy_to_image(const Texture& job, Stream& stream) {
  require_room_for(job.image, stream);
  const cl_image_format format{CL_RGBA, CL_FLOAT};
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = job.image.width();
  shape.image_height = job.image.height();
  cl_int status = CL_SUCCESS;
  cl_mem image = clCreateImage(queue_property<cl_context>(stream, CL_QUEUE_CONTEXT),
                               CL_MEM_READ_ONLY, &format, &shape, nullptr, &status);
  require_success(status, "creating an image");
  std::shared_ptr<_cl_mem> owner(image, clReleaseMemObject);
  const std::array<std::size_t, 3> corner{};
  const std::array<std::size_t, 3> extent{shape.image_width, shape.image_height, 1};
  require_success(clEnqueueCopyBufferToImage(queue_of(stream), buffer_of(job.words), image,
                                             job.words.bytes().offset, corner.data(), extent.data(),
                                             0, nullptr, nullptr),
                  "filling an image");
  return owner;
}

}  // namespace

PeakKernel<Sweep> cache_kernel_opencl(const Cache& job, Stream& stream) {
  return sweep_kernel(stream.device(), job.words, {}, "");
}

PeakKernel<Sweep> texture_kernel_opencl(const Texture& job, Stream& stream) {
  const std::shared_ptr<_cl_mem> image = copy_to_image(job, stream);
  // An image is a `cl_mem` as a buffer is, so a span can carry it to the kernel.
  const auto source = opencl_span<const Word>(image.get(), 0, job.words.size());
  return [image, kernel = sweep_kernel(stream.device(), source, job.image, "-DFROM_IMAGE")](
             Stream& on, const Sweep& sweep) { kernel(on, sweep); };
}

}  // namespace peakline::suite
