#include <peakline/detail/shared_library.hpp>

#include "peaks/gemm/gemm.hpp"
#include "peaks/opencl_calls.hpp"

namespace peakline::suite {
namespace {

template <class T>
Call plan_clblast(const detail::SharedLibrary& library, const char* name, const Product& product) {
  using Size = std::size_t;
  auto* const gemm =
      library.function<cl_int(int, int, int, Size, Size, Size, T, cl_mem, Size, Size, cl_mem, Size,
                              Size, T, cl_mem, Size, Size, cl_command_queue*, cl_event*)>(name);
  return [gemm, product, n = product.n](Stream& stream) {
    const auto first = [](auto matrix) { return matrix.bytes().offset / sizeof(T); };
    cl_command_queue queue = queue_of(stream);
    require_success(
        gemm(cblas::column_major, cblas::transposed, cblas::plain, n, n, n, 1, buffer_of(product.a),
             first(product.a), n, buffer_of(product.b), first(product.b), n, 0,
             buffer_of(product.c), first(product.c), n, &queue, nullptr),
        "multiplying with CLBlast");
  };
}

}  // namespace

Blas load_clblast() {
  const detail::SharedLibrary library("CLBlast", {"libclblast.so.1", "libclblast.so"});
  return {.version = "CLBlast",  // it has no call that gives its version
          .plan = [library](const Product& product) {
            return product.type.name == "f32"
                       ? plan_clblast<float>(library, "CLBlastSgemm", product)
                       : plan_clblast<double>(library, "CLBlastDgemm", product);
          }};
}

}  // namespace peakline::suite
