#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <peakline/cuda/runtime.cuh>

namespace peakline::detail::lu_kernels {

/// A stream of high priority that branches off the caller's, for the length of one call.
class SideStream {
 public:
  explicit SideStream(cudaStream_t main) : main_(main) {
    int least = 0;
    int greatest = 0;
    cu::check(cudaDeviceGetStreamPriorityRange(&least, &greatest), "lu");
    cudaStream_t side = nullptr;
    cu::check(cudaStreamCreateWithPriority(&side, cudaStreamNonBlocking, greatest), "lu");
    side_.reset(side, cudaStreamDestroy);
    cudaEvent_t event = nullptr;
    cu::check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "lu");
    event_.reset(event, cudaEventDestroy);
  }

  [[nodiscard]] cudaStream_t handle() const { return side_.get(); }

  // Later work on one stream waits for all that is now on the other.
  void follow_main() const { order(main_, handle()); }
  void hand_over_to_main() const { order(handle(), main_); }

 private:
  void order(cudaStream_t first, cudaStream_t then) const {
    cu::check(cudaEventRecord(event_.get(), first), "lu");
    cu::check(cudaStreamWaitEvent(then, event_.get()), "lu");
  }

  cudaStream_t main_;
  std::shared_ptr<CUstream_st> side_;
  std::shared_ptr<CUevent_st> event_;
};

}  // namespace peakline::detail::lu_kernels
