#include <cub/device/device_scan.cuh>

#include "peers/cub/call.cuh"
#include "peers/cub/module.hpp"
#include "scan.hpp"

namespace peakline::suite {

void register_cub_scan(Registry& registry) {
  registry.prepare<Scan>(cub_peer(), CubSharedTypes{}, [](const auto& job, Case& setup) {
    return timed_cub_call(
        setup, job.input.size(),
        [input = as_unsigned(job.input.data()), output = as_unsigned(job.output.data()),
         kind = job.kind](void* storage, std::size_t& bytes, int count, cudaStream_t stream) {
          return kind == ScanKind::inclusive
                     ? cub::DeviceScan::InclusiveSum(storage, bytes, input, output, count, stream)
                     : cub::DeviceScan::ExclusiveSum(storage, bytes, input, output, count, stream);
        });
  });
}

}  // namespace peakline::suite
