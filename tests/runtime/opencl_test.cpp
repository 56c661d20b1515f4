#include <peakline/opencl.hpp>

#include "runtime/opencl/api.hpp"
#include "support/devices.hpp"

namespace peakline::test {
namespace {

using detail::create_cl;
using testing::ElementsAre;

using OpenCl = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, OpenCl, testing::Values("opencl:0"), back_end_name);

TEST_P(OpenCl, PassesASpanAsItsBufferAndFirstIndex) {
  const opencl::Kernel kernel(device(),
                              "kernel void add(global int* data, ulong first, int term) {"
                              "  data[first + get_global_id(0)] += term * SCALE; }",
                              "add", "-DSCALE=10");
  const auto buffer = on_device<int>({1, 2, 3, 4});
  kernel.launch(stream(), {.groups = 2}, buffer.subspan(1, 2), 5);
  EXPECT_THAT(download(stream(), buffer), ElementsAre(1, 52, 53, 4));
  expect_error<DeviceError>([&] { kernel.launch(stream(), {}, buffer, 5, 6); },
                            "too many arguments");
}

TEST(OpenClVersion, OneBefore12IsRefused) {
  expect_error<Unsupported>([] { detail::require_opencl_1_2("opencl:1", "OpenCL 1.1 Mesa 22"); },
                            "opencl:1 offers OpenCL 1.1 Mesa 22");
  EXPECT_NO_THROW(detail::require_opencl_1_2("opencl:0", "OpenCL 1.2 pocl"));
  EXPECT_NO_THROW(detail::require_opencl_1_2("opencl:0", "OpenCL 3.0 CUDA"));
}

TEST_P(OpenCl, ShowsTheCompilersComplaint) {
  expect_error<InvalidArgument>(
      [&] {
        return opencl::Kernel(device(), "kernel void broken() { no_such_name = 1; }", "broken");
      },
      "no_such_name");
}

TEST_P(OpenCl, WorksOnTheCallersContextQueueAndBuffer) {
  auto* id = detail::query_cl<cl_device_id>(clGetCommandQueueInfo,
                                            static_cast<cl_command_queue>(stream().native()),
                                            cl_command_queue_info{CL_QUEUE_DEVICE});
  const detail::ClContext context(
      create_cl("context", clCreateContext, nullptr, 1U, &id, nullptr, nullptr));
  const detail::ClQueue queue(
      create_cl("queue", clCreateCommandQueue, context.get(), id, cl_command_queue_properties{0}));
  std::vector<int> ones(100'000, 1);
  const detail::ClOwner<cl_mem, clReleaseMemObject> buffer(
      create_cl("buffer", clCreateBuffer, context.get(), cl_mem_flags{CL_MEM_COPY_HOST_PTR},
                ones.size() * sizeof(int), ones.data()));

  Stream borrowed = Stream::borrow(device(), queue.get());
  const Span<int> span = opencl_span<int>(buffer.get(), 1, ones.size() - 1);
  scan(borrowed, span, span, ScanKind::inclusive);
  EXPECT_THAT(download(borrowed, span.subspan(span.size() - 2, 2)), ElementsAre(99'998, 99'999));
}

}  // namespace
}  // namespace peakline::test
