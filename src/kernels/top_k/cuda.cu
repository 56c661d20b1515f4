#include <algorithm>
#include <bit>
#include <limits>
#include <peakline/cuda/runtime.cuh>
#include <type_traits>
#include <utility>

#include "kernels/sort/cuda/sort.cuh"
#include "kernels/top_k/cuda/bars.cuh"
#include "kernels/top_k/cuda/choose.cuh"
#include "kernels/top_k/cuda/sample_plan.hpp"
#include "kernels/top_k/cuda/short_rows.cuh"
#include "kernels/top_k/cuda/shortlist.cuh"
#include "kernels/top_k/top_k.hpp"
#include "kernels/top_k/tuned.hpp"
#include "runtime/cuda/launcher.hpp"
#include "runtime/cuda/scratch_layout.hpp"

namespace peakline::detail {
namespace selection {
namespace {

/// The first of a call's kernels must wait for the input. Each later one starts while the last
/// runs.
class Launches {
 public:
  explicit Launches(const CudaStream& stream) : stream_(stream) {}

  template <class... Argument>
  void add(void (*kernel)(Argument...), CudaGrid grid,
           const std::type_identity_t<Argument>&... arguments) {
    grid.start = std::exchange(start_, GridStart::early);
    CudaLauncher("top_k", stream_.traits(), kernel).launch(stream_.handle(), grid, arguments...);
  }

 private:
  const CudaStream& stream_;
  GridStart start_ = GridStart::in_order;
};

template <class Key>
Shortlists<Key> make_shortlists(CudaStream& stream, Launches& launches, const Job<Key>& job,
                                std::size_t rows, const SamplePlan& plan, StreamMemory& scratch) {
  ScratchLayout layout;
  const auto lots = layout.add<Standing<Key>>(plan.is_spread ? rows * plan.lots : 0);
  const auto bars = layout.add<Bar<Key>>(rows);
  const auto sizes = layout.add<ListSize>(rows);
  const auto standings = layout.add<Standing<Key>>(rows * plan.capacity);
  scratch = stream.scratch(layout.bytes());
  const Shortlists<Key> lists{.bars = bars.in(scratch),
                              .sizes = sizes.in(scratch),
                              .standings = standings.in(scratch),
                              .capacity = plan.capacity};
  if (plan.is_spread) {
    launches.add(draw_lots<Key>, {rows * plan.lots, cu::warp_size}, job, plan, lots.in(scratch));
  }
  launches.add(set_bars<Key>, {rows, plan.lots}, job, lists, plan, lots.in(scratch));
  const auto tiles = static_cast<unsigned>(FilterTile<Key>::tiles_in(job.length));
  launches.add(fill_shortlists<Key>, {rows * tiles, filter_threads}, job, lists, tiles);
  return lists;
}

template <class Key>
void choose(CudaStream& stream, const Job<Key>& job, unsigned rows, Ordering ordering,
            const Tuned& tuned) {
  const SamplePlan plan =
      plan_sample(job.length, job.k, rows,
                  job.length < shortest_sampled_row
                      ? usual_density
                      : tuned.pick("sample_density", usual_density, {1, 2, 4, 8}));
  StreamMemory scratch;
  Launches launches(stream);
  const Shortlists<Key> lists = plan.capacity == 0
                                    ? Shortlists<Key>{}
                                    : make_shortlists(stream, launches, job, rows, plan, scratch);
  // Where the rows fill the GPU, small blocks hide each other's barriers.
  const unsigned most = rows > 2 * stream.traits().multiprocessors ? 256 : most_threads;
  const unsigned expected = plan.capacity == 0 ? job.length : job.length / plan.draws() * plan.rank;
  const unsigned threads =
      tuned.pick("threads", std::clamp(std::bit_floor(expected / 3), cu::warp_size, most),
                 {128, 256, 512, most_threads});
  const std::size_t shared = job.k <= most_in_block ? job.k * sizeof(Standing<Key>) : 0;
  launches.add(choose_best<Key>, {rows, threads, shared}, job, lists, ordering);
}

template <class Key, unsigned Items = 2>
void choose_from_short_rows(CudaStream& stream, const Job<Key>& job, unsigned rows) {
  if constexpr (Items < most_items_a_lane) {
    if (job.length > Items * cu::warp_size) {
      return choose_from_short_rows<Key, 2 * Items>(stream, job, rows);
    }
  }
  const auto blocks = static_cast<unsigned>(divide_up(rows, short_rows_a_block));
  choose_in_warps<Key, Items>
      <<<blocks, short_rows_a_block * cu::warp_size, 0, stream.handle()>>>(job, rows);
}

__global__ void drop_row_tags(std::uint64_t* indices, std::size_t count, unsigned row_shift) {
  if (const std::size_t at = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; at < count) {
    indices[at] &= (std::uint64_t{1} << row_shift) - 1;
  }
}

/// Stable sorts of all rows at once: by index, by value, and by row.
template <class Key>
void sort_chosen(CudaStream& stream, const Job<Key>& job, std::size_t rows, unsigned row_shift) {
  const std::size_t count = rows * job.k;
  const radix::Arrays<std::uint64_t, Key> by_index{job.indices, job.values};
  const unsigned index_places = (1U << row_shift / 8) - 1;
  radix::sort_pairs_in_place(stream, by_index, count, {}, index_places);
  radix::sort_pairs_in_place<Key, std::uint64_t>(stream, {job.values, job.indices}, count,
                                                 job.code);
  if (rows > 1) {
    constexpr unsigned threads = 256;
    radix::sort_pairs_in_place(stream, by_index, count, {},
                               radix::all_places<std::uint64_t> & ~index_places);
    drop_row_tags<<<static_cast<unsigned>(divide_up(count, threads)), threads, 0,
                    stream.handle()>>>(job.indices, count, row_shift);
  }
}

}  // namespace
}  // namespace selection

void top_k_cuda(Stream& stream, const TopKCall& call) {
  if (call.length > std::numeric_limits<std::uint32_t>::max() ||
      call.rows > std::numeric_limits<std::int32_t>::max()) {
    throw Unsupported(
        "top_k: on CUDA a row has under 2^32 elements, and there are under 2^31 rows");
  }
  CudaStream& cuda = CudaStream::of(stream);
  const CurrentDevice current(cuda.traits().ordinal);
  const bool sorts_later = call.sorted && call.k > selection::most_in_block;
  const selection::Ordering ordering{
      .sorts_in_block = call.sorted && !sorts_later,
      .row_shift =
          sorts_later ? static_cast<unsigned>(round_up(std::bit_width(call.length - 1), 8)) : 0};
  visit_key_code(call.type, call.order, [&]<class Key>(KeyCode<Key> code) {
    const selection::Job<Key> job{.input = Span<const Key>(call.input).data(),
                                  .values = Span<Key>(call.values).data(),
                                  .indices = Span<std::uint64_t>(call.indices).data(),
                                  .length = static_cast<unsigned>(call.length),
                                  .k = static_cast<unsigned>(call.k),
                                  .code = code};
    const auto rows = static_cast<unsigned>(call.rows);
    if (selection::suits_a_warp(call.length, call.k)) {
      selection::choose_from_short_rows(cuda, job, rows);
    } else {
      selection::choose(cuda, job, rows, ordering, tuned_for(stream, call));
    }
    if (sorts_later) {
      selection::sort_chosen(cuda, job, call.rows, ordering.row_shift);
    }
  });
  cu::check_launch("top_k");
}

}  // namespace peakline::detail
