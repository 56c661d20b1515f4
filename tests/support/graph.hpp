#pragma once

#include <functional>
#include <memory>
#include <peakline/cuda/runtime.cuh>

namespace peakline::test {

/// What `queue` puts on a stream, as a CUDA graph that outlives that stream.
class Graph {
 public:
  Graph(const Device& device, const std::function<void(Stream&)>& queue) {
    cudaGraph_t graph = nullptr;
    {
      Stream captured(device);
      cu::check(cudaStreamBeginCapture(cu::handle(captured), cudaStreamCaptureModeGlobal), "graph");
      queue(captured);
      cu::check(cudaStreamEndCapture(cu::handle(captured), &graph), "graph");
    }
    graph_.reset(graph, cudaGraphDestroy);
    cudaGraphExec_t ready = nullptr;
    cu::check(cudaGraphInstantiate(&ready, graph), "graph");
    ready_.reset(ready, cudaGraphExecDestroy);
  }

  void replay(const Stream& stream) const {
    cu::check(cudaGraphLaunch(ready_.get(), cu::handle(stream)), "replay");
  }

 private:
  std::shared_ptr<CUgraph_st> graph_;
  std::shared_ptr<CUgraphExec_st> ready_;
};

}  // namespace peakline::test
