#include <cublas_v2.h>

#include <memory>
#include <peakline/detail/shared_library.hpp>
#include <string>
#include <type_traits>

#include "lu/lu.hpp"
#include "peers/lu/nvidia.hpp"

namespace peakline::suite {
namespace {

const detail::SharedLibrary& cublas_library() {
  static const detail::SharedLibrary library(
      "cuBLAS", {("libcublas.so." + std::to_string(CUBLAS_VER_MAJOR)).c_str()});
  return library;
}

std::shared_ptr<cublasContext> cublas_on(const Stream& stream) {
  const detail::SharedLibrary& library = cublas_library();
  cublasHandle_t handle = nullptr;
  require_success(PEAKLINE_FUNCTION_OF(library, cublasCreate_v2)(&handle), "cublasCreate");
  std::shared_ptr<cublasContext> owner(handle, PEAKLINE_FUNCTION_OF(library, cublasDestroy_v2));
  require_success(PEAKLINE_FUNCTION_OF(library, cublasSetStream_v2)(
                      handle, static_cast<cudaStream_t>(stream.native())),
                  "cublasSetStream");
  return owner;
}

template <class T>
auto* batched_getrf() {
  if constexpr (std::is_same_v<T, double>) {
    return PEAKLINE_FUNCTION_OF(cublas_library(), cublasDgetrfBatched);
  } else {
    return PEAKLINE_FUNCTION_OF(cublas_library(), cublasSgetrfBatched);
  }
}

template <class T>
auto prepare_cublas(Lu<T>& job, Case& setup) {
  const std::size_t n = job.shape.n;
  if (n > 512 && 64 * job.shape.batch < n) {
    throw Unsupported("its batched call is not meant for a few large matrices; see cusolver");
  }
  const auto handle = cublas_on(setup.stream());
  setup.counter("library_version",
                loaded_version(PEAKLINE_FUNCTION_OF(cublas_library(), cublasGetProperty)));
  T* const first = job.matrices.data();
  const auto starts =
      setup.input<T*>(job.shape.batch, [&](std::size_t matrix) { return first + matrix * n * n; });
  return [&job, handle, starts, order = static_cast<int>(n), getrf = batched_getrf<T>()](Stream&) {
    require_success(getrf(handle.get(), order, starts.data(), order, job.pivots.data(),
                          job.info.data(), static_cast<int>(job.shape.batch)),
                    "getrfBatched");
  };
}

}  // namespace

void register_cublas_lu(Registry& registry) {
  registry.prepare<Lu>(
      peer("cublas", Backend::cuda, dotted(CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH)),
      LuTypes{}, [](auto& job, Case& setup) { return prepare_cublas(job, setup); });
}

}  // namespace peakline::suite
