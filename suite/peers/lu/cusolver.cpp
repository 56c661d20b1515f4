#include <cusolverDn.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <peakline/detail/shared_library.hpp>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "lu/lu.hpp"
#include "peers/lu/nvidia.hpp"

namespace peakline::suite {
namespace {

using Solver = std::shared_ptr<cusolverDnContext>;
using SolverCall = std::function<void(Stream&)>;

const detail::SharedLibrary& cusolver_library() {
  static const detail::SharedLibrary library(
      "cuSOLVER", {("libcusolver.so." + std::to_string(CUSOLVER_VER_MAJOR)).c_str()});
  return library;
}

Solver solver_on(const Stream& stream) {
  const detail::SharedLibrary& library = cusolver_library();
  cusolverDnHandle_t handle = nullptr;
  require_success(PEAKLINE_FUNCTION_OF(library, cusolverDnCreate)(&handle), "cusolverDnCreate");
  Solver solver(handle, PEAKLINE_FUNCTION_OF(library, cusolverDnDestroy));
  require_success(PEAKLINE_FUNCTION_OF(library, cusolverDnSetStream)(
                      handle, static_cast<cudaStream_t>(stream.native())),
                  "cusolverDnSetStream");
  return solver;
}

template <class T>
auto typed_functions() {
  const detail::SharedLibrary& library = cusolver_library();
  if constexpr (std::is_same_v<T, double>) {
    return std::pair(PEAKLINE_FUNCTION_OF(library, cusolverDnDgetrf_bufferSize),
                     PEAKLINE_FUNCTION_OF(library, cusolverDnDgetrf));
  } else {
    return std::pair(PEAKLINE_FUNCTION_OF(library, cusolverDnSgetrf_bufferSize),
                     PEAKLINE_FUNCTION_OF(library, cusolverDnSgetrf));
  }
}

/// cusolverDnSgetrf or cusolverDnDgetrf.
template <class T>
SolverCall typed_getrf(Lu<T>& job, Case& setup, const Solver& solver) {
  const auto functions = typed_functions<T>();
  const auto n = static_cast<int>(job.shape.n);
  int elements = 0;
  require_success(functions.first(solver.get(), n, n, job.matrices.data(), n, &elements),
                  "getrf_bufferSize");
  const Span<T> workspace = setup.scratch<T>(static_cast<std::size_t>(elements));
  return [&job, solver, n, workspace, getrf = functions.second](Stream&) {
    for (std::size_t matrix = 0; matrix < job.shape.batch; ++matrix) {
      const std::size_t column = matrix * job.shape.n;
      require_success(getrf(solver.get(), n, n, job.matrices.data() + column * job.shape.n, n,
                            workspace.data(), job.pivots.data() + column, job.info.data() + matrix),
                      "getrf");
    }
  };
}

/// cusolverDnXgetrf, whose pivots have 64 bits.
template <class T>
SolverCall generic_getrf(Lu<T>& job, Case& setup, const Solver& solver) {
  const detail::SharedLibrary& library = cusolver_library();
  constexpr cudaDataType type = std::is_same_v<T, double> ? CUDA_R_64F : CUDA_R_32F;
  cusolverDnParams_t made = nullptr;
  require_success(PEAKLINE_FUNCTION_OF(library, cusolverDnCreateParams)(&made), "CreateParams");
  const std::shared_ptr<cusolverDnParams> parameters(
      made, PEAKLINE_FUNCTION_OF(library, cusolverDnDestroyParams));
  const auto n = static_cast<std::int64_t>(job.shape.n);
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  require_success(
      PEAKLINE_FUNCTION_OF(library, cusolverDnXgetrf_bufferSize)(
          solver.get(), made, n, n, type, job.matrices.data(), n, type, &device_bytes, &host_bytes),
      "Xgetrf_bufferSize");
  const auto workspace = setup.scratch<std::byte>(device_bytes);
  const auto host_workspace = std::make_shared<std::vector<std::byte>>(host_bytes);
  const auto pivots = setup.output<std::int64_t>(job.pivots.size());
  return [=, &job, getrf = PEAKLINE_FUNCTION_OF(library, cusolverDnXgetrf)](Stream&) {
    for (std::size_t matrix = 0; matrix < job.shape.batch; ++matrix) {
      const std::size_t column = matrix * job.shape.n;
      require_success(getrf(solver.get(), parameters.get(), n, n, type,
                            job.matrices.data() + column * job.shape.n, n, pivots.data() + column,
                            type, workspace.data(), device_bytes, host_workspace->data(),
                            host_bytes, job.info.data() + matrix),
                      "Xgetrf");
    }
    job.wide_pivots = pivots;
  };
}

template <class T>
SolverCall prepare_cusolver(Lu<T>& job, Case& setup) {
  if (job.shape.batch > std::max<std::size_t>(8, job.shape.n / 16)) {
    throw Unsupported("it has no batched call, and a loop is far slower here; see cublas");
  }
  const Solver solver = solver_on(setup.stream());
  setup.counter("library_version",
                loaded_version(PEAKLINE_FUNCTION_OF(cusolver_library(), cusolverGetProperty)));
  SolverCall generic = generic_getrf(job, setup, solver);
  const auto seconds_of = [&](const SolverCall& call) {
    return setup.time([&](Stream& stream) {
      copy(stream, job.original, job.matrices);
      call(stream);
    });
  };
  // The typed call counts its workspace in an int.
  if (std::in_range<int>(job.shape.n * job.shape.n)) {
    SolverCall typed = typed_getrf(job, setup, solver);
    if (seconds_of(typed) < seconds_of(generic)) {
      setup.counter("method", "getrf");
      return typed;
    }
  }
  setup.counter("method", "Xgetrf");
  return generic;
}

}  // namespace

void register_cusolver_lu(Registry& registry) {
  registry.prepare<Lu>(peer("cusolver", Backend::cuda,
                            dotted(CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH)),
                       LuTypes{},
                       [](auto& job, Case& setup) { return prepare_cusolver(job, setup); });
}

}  // namespace peakline::suite
