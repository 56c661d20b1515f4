// cuBLASLt, since cuBLAS's older calls take no f8.

#include <map>
#include <memory>
#include <peakline/cuda/runtime.cuh>
#include <peakline/detail/shared_library.hpp>

#include "peaks/gemm/gemm.hpp"

#if __has_include(<cublasLt.h>)
#include <cublasLt.h>

namespace peakline::suite {
namespace {

struct CublasTypes {
  cudaDataType factors;
  cudaDataType product;
  cublasComputeType_t arithmetic;
};

CublasTypes cublas_types(std::string_view name) {
  const std::map<std::string_view, CublasTypes> by_name{
      {"f32", {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F}},
      {"f64", {CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F}},
      {"tf32", {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32}},
      {"f16", {CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F}},
      {"bf16", {CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F}},
      {"f8", {CUDA_R_8F_E4M3, CUDA_R_32F, CUBLAS_COMPUTE_32F}},
      {"i8", {CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I}}};
  return by_name.at(name);
}

const void* one_of(cudaDataType type) {
  static constexpr float f32 = 1;
  static constexpr double f64 = 1;
  static constexpr std::int32_t i32 = 1;
  if (type == CUDA_R_32I) {
    return &i32;
  }
  return type == CUDA_R_64F ? static_cast<const void*>(&f64) : &f32;
}

void check_cublas(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_ALLOC_FAILED) {
    throw OutOfMemory("cuBLAS is out of memory");
  }
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw DeviceError("cuBLAS failed with status " + std::to_string(status));
  }
}

template <class Object, class... Parameters, class... Arguments>
std::shared_ptr<Object> create_cublas(cublasStatus_t (*create)(Object**, Parameters...),
                                      cublasStatus_t (*destroy)(Object*), Arguments... arguments) {
  Object* object = nullptr;
  check_cublas(create(&object, arguments...));
  return {object, destroy};
}

#define PEAKLINE_CUBLAS(name) PEAKLINE_FUNCTION_OF(library, name)

Call plan_cublas(const detail::SharedLibrary& library,
                 const std::shared_ptr<cublasLtContext>& handle, Span<std::byte> workspace,
                 const Product& product) {
  const CublasTypes types = cublas_types(product.type.name);
  const auto layout_of = [&](cudaDataType type) {
    return create_cublas(PEAKLINE_CUBLAS(cublasLtMatrixLayoutCreate),
                         PEAKLINE_CUBLAS(cublasLtMatrixLayoutDestroy), type, product.n, product.n,
                         static_cast<std::int64_t>(product.n));
  };
  const auto in = layout_of(types.factors);
  const auto out = layout_of(types.product);
  const auto form =
      create_cublas(PEAKLINE_CUBLAS(cublasLtMatmulDescCreate),
                    PEAKLINE_CUBLAS(cublasLtMatmulDescDestroy), types.arithmetic, types.product);
  const cublasOperation_t transposed = CUBLAS_OP_T;
  check_cublas(PEAKLINE_CUBLAS(cublasLtMatmulDescSetAttribute)(
      form.get(), CUBLASLT_MATMUL_DESC_TRANSA, &transposed, sizeof transposed));

  const auto preference = create_cublas(PEAKLINE_CUBLAS(cublasLtMatmulPreferenceCreate),
                                        PEAKLINE_CUBLAS(cublasLtMatmulPreferenceDestroy));
  const std::uint64_t room = workspace.size();
  check_cublas(PEAKLINE_CUBLAS(cublasLtMatmulPreferenceSetAttribute)(
      preference.get(), CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &room, sizeof room));
  cublasLtMatmulHeuristicResult_t best{};
  int found = 0;
  const cublasStatus_t status = PEAKLINE_CUBLAS(cublasLtMatmulAlgoGetHeuristic)(
      handle.get(), form.get(), in.get(), in.get(), out.get(), out.get(), preference.get(), 1,
      &best, &found);
  if (status != CUBLAS_STATUS_SUCCESS || found == 0) {
    throw Unsupported("cuBLAS has no product in " + std::string(product.type.name) +
                      " for this GPU");
  }

  return [=, multiply = PEAKLINE_CUBLAS(cublasLtMatmul)](Stream& stream) {
    const double zero = 0;  // in any of the types
    check_cublas(multiply(handle.get(), form.get(), one_of(types.product), product.a.data(),
                          in.get(), product.b.data(), in.get(), &zero, product.c.data(), out.get(),
                          product.c.data(), out.get(), &best.algo, workspace.data(),
                          workspace.size(), cu::handle(stream)));
  };
}

}  // namespace

Blas load_cublas(Case& setup) {
  // cuBLAS would fall back on the f32 units without a word.
  if (const std::string type = setup.text("type");
      setup.device().architecture == "sm_75" && (type == "tf32" || type == "bf16")) {
    throw Unsupported("the matrix units of sm_75 have no " + type);
  }
  const std::string file = "libcublasLt.so." + std::to_string(CUBLAS_VER_MAJOR);
  const detail::SharedLibrary library("cuBLAS", {file.c_str()});
  const auto handle =
      create_cublas(PEAKLINE_CUBLAS(cublasLtCreate), PEAKLINE_CUBLAS(cublasLtDestroy));
  const auto workspace = setup.scratch<std::byte>(32 << 20);  // NVIDIA's advice for sm_90
  const std::size_t version = PEAKLINE_CUBLAS(cublasLtGetVersion)();
  return {.version = "cuBLAS " + std::to_string(version / 10000) + '.' +
                     std::to_string(version / 100 % 100) + '.' + std::to_string(version % 100),
          .plan = [=](const Product& product) {
            return plan_cublas(library, handle, workspace, product);
          }};
}

}  // namespace peakline::suite

#undef PEAKLINE_CUBLAS

#else

peakline::suite::Blas peakline::suite::load_cublas(Case& /*setup*/) {
  throw Unsupported("the CUDA toolkit had no cuBLAS when this program was built");
}

#endif
