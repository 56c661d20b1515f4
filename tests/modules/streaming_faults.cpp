// Calls that each spoil a right answer in one way, which the suite's checks must notice.

#include <cstdint>
#include <utility>

#include "arg_reduce.hpp"
#include "compact.hpp"
#include "is_heap.hpp"
#include "transform_reduce.hpp"

namespace peakline::test {
namespace {

using ArgReduce = suite::ArgReduce<std::int32_t>;
using Compact = suite::Compact<std::int32_t>;
using IsHeap = suite::IsHeap<std::int32_t>;
using TransformReduce = suite::TransformReduce<std::int32_t>;

Span<const std::int32_t> all_but_last(Span<const std::int32_t> input) {
  return input.subspan(0, input.size() - 1);
}

void register_faults(Registry& registry) {
  registry.implement<Compact>({.name = "idle"}, [](Compact&, Stream&) {});
  registry.implement<Compact>({.name = "unstable"}, [](Compact& job, Stream& stream) {
    compact(stream, job.input, Compare::less, Compact::operand, job.output, job.count);
    std::swap(job.output.data()[9000], job.output.data()[9001]);
  });
  registry.implement<IsHeap>({.name = "short"}, [](IsHeap& job, Stream& stream) {
    is_heap_until(stream, job.input.subspan(0, job.input.size() / 2), job.length);
  });
  registry.implement<IsHeap>({.name = "trusting"},
                             [](IsHeap& job, Stream&) { job.on_host = job.input.size(); });
  registry.implement<TransformReduce>({.name = "short"}, [](TransformReduce& job, Stream& stream) {
    transform_reduce(stream, all_but_last(job.input), job.output, job.transform);
  });
  registry.implement<ArgReduce>(
      {.name = "last_tie"}, [](ArgReduce& job, Stream&) { job.on_host = job.values.second_place; });
  registry.implement<ArgReduce>({.name = "no_value"}, [](ArgReduce& job, Stream&) {
    *job.index.data() = job.values.first_place;
  });
}

}  // namespace
}  // namespace peakline::test

void peakline_register(peakline::Registry& registry) { peakline::test::register_faults(registry); }
