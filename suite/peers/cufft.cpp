#include <cufft.h>

#include <memory>
#include <peakline/detail/shared_library.hpp>
#include <string>
#include <type_traits>

#include "fft/fft.hpp"
#include "peers/nvidia_library.hpp"

namespace peakline::suite {
namespace {

const detail::SharedLibrary& cufft_library() {
  static const detail::SharedLibrary library(
      "cuFFT", {("libcufft.so." + std::to_string(CUFFT_VER_MAJOR)).c_str()});
  return library;
}

/// Its work area is allocated now, and its size is a counter.
std::shared_ptr<const cufftHandle> plan_cufft(Case& setup, cufftType type, std::size_t length,
                                              std::size_t batch) {
  const detail::SharedLibrary& library = cufft_library();
  cufftHandle handle = 0;
  require_success(PEAKLINE_FUNCTION_OF(library, cufftCreate)(&handle), "cufftCreate");
  std::shared_ptr<const cufftHandle> plan(
      new cufftHandle(handle),
      [destroy = PEAKLINE_FUNCTION_OF(library, cufftDestroy)](const cufftHandle* used) {
        destroy(*used);
        delete used;
      });
  require_success(PEAKLINE_FUNCTION_OF(library, cufftSetAutoAllocation)(handle, 0),
                  "cufftSetAutoAllocation");
  auto points = static_cast<long long>(length);
  std::size_t bytes = 0;
  require_success(PEAKLINE_FUNCTION_OF(library, cufftMakePlanMany64)(
                      handle, 1, &points, nullptr, 1, points, nullptr, 1, points, type,
                      static_cast<long long>(batch), &bytes),
                  "cufftMakePlanMany64");
  setup.counter("workspace_bytes", static_cast<std::int64_t>(bytes));
  if (bytes != 0) {
    require_success(PEAKLINE_FUNCTION_OF(library, cufftSetWorkArea)(
                        handle, setup.scratch<std::byte>(bytes).data()),
                    "cufftSetWorkArea");
  }
  require_success(PEAKLINE_FUNCTION_OF(library, cufftSetStream)(
                      handle, static_cast<cudaStream_t>(setup.stream().native())),
                  "cufftSetStream");
  return plan;
}

template <class T, class Element>
auto timed_cufft_call(Fft<T>& job, Case& setup, cufftType type,
                      cufftResult (*execute)(cufftHandle, Element*, Element*, int)) {
  return [&job, execute, plan = plan_cufft(setup, type, job.length, job.batch)](Stream&) {
    // A complex transform leaves a separate input alone, though the signature does not say so.
    auto* const input = reinterpret_cast<Element*>(const_cast<std::complex<T>*>(job.input.data()));
    require_success(execute(*plan, input, reinterpret_cast<Element*>(job.output.data()),
                            job.direction == FftDirection::forward ? CUFFT_FORWARD : CUFFT_INVERSE),
                    "cufftExec");
  };
}

template <class T>
auto prepare_cufft(Fft<T>& job, Case& setup) {
  const detail::SharedLibrary& library = cufft_library();
  setup.counter("library_version", loaded_version(PEAKLINE_FUNCTION_OF(library, cufftGetProperty)));
  if constexpr (std::is_same_v<T, float>) {
    return timed_cufft_call(job, setup, CUFFT_C2C, PEAKLINE_FUNCTION_OF(library, cufftExecC2C));
  } else {
    return timed_cufft_call(job, setup, CUFFT_Z2Z, PEAKLINE_FUNCTION_OF(library, cufftExecZ2Z));
  }
}

}  // namespace
}  // namespace peakline::suite

void peakline_register(peakline::Registry& registry) {
  using namespace peakline::suite;
  registry.prepare<Fft>(peer("cufft", peakline::Backend::cuda,
                             dotted(CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH)),
                        FftTypes{},
                        [](auto& job, peakline::Case& setup) { return prepare_cufft(job, setup); });
}
