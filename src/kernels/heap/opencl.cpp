#include <algorithm>
#include <bit>
#include <cstdint>
#include <peakline/copy.hpp>
#include <peakline/opencl.hpp>
#include <string>

#include "embedded/heap_source.hpp"
#include "kernels/heap/heap.hpp"
#include "kernels/heap/plan.hpp"
#include "kernels/opencl/tile.hpp"
#include "runtime/opencl/stream.hpp"

namespace peakline::detail {

void heap_opencl(Stream& stream, const HeapCall& call, const OpenClShape& shape) {
  visit_heap(call, [&]<class T>(Span<const T> input, Reorder<T> reorder) {
    const std::string options = tile_options(stream.device().info(), element_type_of<T>(), shape) +
                                " -DBITS=" + opencl_name(element_type_of<BitsOf<T>>());
    const opencl::Kernel mark_violations(stream.device(), embedded::heap_source, "mark_violations",
                                         options);
    const opencl::Kernel write_answer(stream.device(), embedded::heap_source, "write_answer",
                                      options);

    const std::uint64_t count = input.size();
    const HeapPlan plan(count, shape.tile_bytes() / sizeof(T) / 4);
    const auto shift =
        static_cast<std::uint32_t>(std::max(static_cast<int>(std::bit_width(count)) - 31, 1));
    const auto mark = OpenClStream::of(stream).scratch<std::uint32_t>(1);
    fill_bytes(stream, mark, 0xFF);
    mark_violations.launch(stream, {.groups = plan.tasks, .group_size = shape.group_size}, input,
                           count, reorder.flip, std::uint64_t{plan.span},
                           std::uint64_t{plan.deep_first}, std::uint64_t{plan.shallow_tasks}, mark,
                           shift);
    write_answer.launch(stream, {}, input, count, reorder.flip, mark, shift, int{call.wants_length},
                        Span<std::uint8_t>(call.output));
  });
}

}  // namespace peakline::detail
