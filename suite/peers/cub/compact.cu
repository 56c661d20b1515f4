#include <cub/device/device_select.cuh>

#include "compact.hpp"
#include "peers/cub/call.cuh"
#include "peers/cub/module.hpp"
#include "peers/cuda_functions.cuh"

namespace peakline::suite {
namespace {

/// `ranges` are an input and an output, or one range for CUB's calls that work in place.
template <class T, class... Ranges>
std::function<void(Stream&)> select_if(const Compact<T>& job, Case& setup, Ranges... ranges) {
  return timed_cub_call(setup, job.input.size(),
                        [=, kept = job.count.data()](void* storage, std::size_t& bytes, int count,
                                                     cudaStream_t stream) {
                          return cub::DeviceSelect::If(storage, bytes, ranges..., kept, count,
                                                       IsUnder<T>{Compact<T>::operand}, stream);
                        });
}

template <class T, class Bits, class... Output>
std::function<void(Stream&)> select_flagged(const Compact<T>& job, Case& setup, Bits* input,
                                            Output... output) {
  return timed_cub_call(setup, job.input.size(),
                        [=, flags = job.flags.data(), kept = job.count.data()](
                            void* storage, std::size_t& bytes, int count, cudaStream_t stream) {
                          return cub::DeviceSelect::Flagged(storage, bytes, input, flags, output...,
                                                            kept, count, stream);
                        });
}

template <class T>
std::function<void(Stream&)> prepare_compact(const Compact<T>& job, Case& setup) {
  if (job.in_place) {
    if constexpr (std::is_same_v<T, std::int32_t>) {
      return job.flags.empty() ? select_if(job, setup, job.output.data())
                               : select_flagged(job, setup, job.output.data());
    } else {
      throw Unsupported("CUB's selection in place is built for i32");
    }
  }
  if (job.flags.empty()) {
    return select_if(job, setup, job.input.data(), job.output.data());
  }
  // Flags only move elements, so a float takes the kernel of the integer of its width.
  using Bits = std::conditional_t<std::is_integral_v<T>, T,
                                  std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>;
  return select_flagged(job, setup, reinterpret_cast<const Bits*>(job.input.data()),
                        reinterpret_cast<Bits*>(job.output.data()));
}

}  // namespace

void register_cub_compact(Registry& registry) {
  registry.prepare<Compact>(cub_peer(), CubTypes{},
                            [](auto& job, Case& setup) { return prepare_compact(job, setup); });
}

}  // namespace peakline::suite
