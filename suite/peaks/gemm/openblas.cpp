#include "peaks/gemm/gemm.hpp"
#include "peers/openblas/library.hpp"

namespace peakline::suite {
namespace {

template <class T>
Call plan_openblas(const detail::SharedLibrary& library, const char* name, const Product& product) {
  auto* const gemm = library.function<void(int, int, int, int, int, int, T, const void*, int,
                                           const void*, int, T, void*, int)>(name);
  return [gemm, product, n = static_cast<int>(product.n)](Stream& /*stream*/) {
    gemm(cblas::column_major, cblas::transposed, cblas::plain, n, n, n, 1, product.a.data(), n,
         product.b.data(), n, 0, product.c.data(), n);
  };
}

}  // namespace

Blas load_openblas() {
  const detail::SharedLibrary& library = openblas::library();
  return {.version = library.function<const char*()>("openblas_get_config")(),
          .plan = [&library](const Product& product) {
            return product.type.name == "f32"
                       ? plan_openblas<float>(library, "cblas_sgemm", product)
                       : plan_openblas<double>(library, "cblas_dgemm", product);
          }};
}

}  // namespace peakline::suite
