#include "transform_reduce.hpp"

#include "arg_reduce.hpp"
#include "sizes.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

void register_arg_reduce(Registry& registry) {
  registry.benchmark<ArgReduce>("arg_reduce", ElementTypes{})
      .summary("The least or greatest element of an array, and its first index")
      .counts("an element")
      .tunes_library("elements", {Backend::cuda, Backend::opencl})
      .axis(brief_elements_axis())
      .axis(Axis::choices("op", {"min", "max"}));
  for (const Backend backend : built_backends()) {
    registry.implement<ArgReduce>(ours(backend), ElementTypes{}, [](auto& problem, Stream& stream) {
      if (problem.op == ReduceOp::min) {
        arg_min(stream, problem.input, problem.value, problem.index);
      } else {
        arg_max(stream, problem.input, problem.value, problem.index);
      }
    });
  }
}

}  // namespace

void register_transform_reduce(Registry& registry) {
  registry.benchmark<TransformReduce>("transform_reduce", NumberTypes{})
      .summary("The sum of an array's squares or magnitudes, or of two arrays' products")
      .counts("an element")
      .tunes_library("elements", {Backend::cuda, Backend::opencl})
      .axis(brief_elements_axis())
      .axis(Axis::choices("transform", {"square", "absolute", "product"}));
  for (const Backend backend : built_backends()) {
    registry.implement<TransformReduce>(
        ours(backend), NumberTypes{}, [](auto& problem, Stream& stream) {
          if (problem.factors.empty()) {
            transform_reduce(stream, problem.input, problem.output, problem.transform);
          } else {
            transform_reduce(stream, problem.input, problem.factors, problem.output);
          }
        });
  }
  register_arg_reduce(registry);
}

}  // namespace peakline::suite
