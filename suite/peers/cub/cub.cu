#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "peers/cub/call.cuh"
#include "reduce.hpp"
#include "scan.hpp"

namespace peakline::suite {
namespace {

template <class T>
std::function<void(Stream&)> prepare(const Reduce<T>& job, Case& setup) {
  return timed_cub_call(
      setup, job.input.size(),
      [input = job.input.data(), output = job.output.data(), op = job.op](
          void* storage, std::size_t& bytes, auto count, cudaStream_t stream) {
        if (op == ReduceOp::sum) {
          return cub::DeviceReduce::Sum(storage, bytes, input, output, count, stream);
        }
        return op == ReduceOp::min
                   ? cub::DeviceReduce::Min(storage, bytes, input, output, count, stream)
                   : cub::DeviceReduce::Max(storage, bytes, input, output, count, stream);
      });
}

template <class T>
std::function<void(Stream&)> prepare(const Scan<T>& job, Case& setup) {
  return timed_cub_call(
      setup, job.input.size(),
      [input = job.input.data(), output = job.output.data(), kind = job.kind](
          void* storage, std::size_t& bytes, auto count, cudaStream_t stream) {
        return kind == ScanKind::inclusive
                   ? cub::DeviceScan::InclusiveSum(storage, bytes, input, output, count, stream)
                   : cub::DeviceScan::ExclusiveSum(storage, bytes, input, output, count, stream);
      });
}

}  // namespace
}  // namespace peakline::suite

void peakline_register(peakline::Registry& registry) {
  namespace suite = peakline::suite;
  const auto prepare = [](auto& job, peakline::Case& setup) { return suite::prepare(job, setup); };
  registry.prepare<suite::Reduce>(suite::cub_peer(), suite::NumberTypes{}, prepare);
  registry.prepare<suite::Scan>(suite::cub_peer(), suite::NumberTypes{}, prepare);
}
