// Powers of two that fit the shared memory of a cluster of blocks (sm_90 and later). Each block
// does a tile of the first pass, sends its outputs straight to the blocks that need them, and does
// a tile of the second pass: device memory is read once and written once.

#include "kernels/fft/cuda/mailbox.cuh"
#include "kernels/fft/cuda/tile.cuh"

namespace peakline::detail::cuda_fft {
namespace {

constexpr unsigned largest_cluster = 16;

#if __CUDA_ARCH__ >= 900

template <class T, unsigned LogLength>
struct Split {
  static constexpr unsigned blocks = 1U << (LogLength - log_tile_points<T>);
  static constexpr unsigned log_first = std::min(log_longest_pass, LogLength - log_tile_items);
  static constexpr unsigned log_first_lanes = log_first - log_tile_items;
  static constexpr unsigned log_second_lanes = LogLength - log_first - log_tile_items;
  static constexpr unsigned first_width = tile_threads<T> >> log_first_lanes;
  static constexpr unsigned second_width = tile_threads<T> >> log_second_lanes;
  /// Between a thread's points in device memory, in both passes.
  static constexpr unsigned stride = 1U << (LogLength - log_tile_items);
};

template <class T>
using TileMailbox = Mailbox<T, 1U << log_tile_points<T>>;

/// Output k of a first-pass column is point `column` of the second pass's column k.
template <class S, class T>
__device__ __forceinline__ void send(const TilePoints<T>& held, const TileMailbox<T>& mailbox,
                                     unsigned column, unsigned lane) {
#pragma unroll
  for (unsigned item = 0; item < tile_items; ++item) {
    const unsigned k = item << S::log_first_lanes;
    mailbox.send(k / S::second_width, column * S::second_width + lane + k % S::second_width,
                 held.result(item));
  }
}

/// Takes what was sent through the second pass's first step, to the seats of its second.
template <class S, class T>
__device__ __forceinline__ void receive(TilePoints<T>& held, Roots<T> roots, unsigned column) {
  if constexpr (S::log_second_lanes == 1) {
    // Reading both inputs of a radix-2 butterfly costs less than another exchange.
    const Seat seat = seat_across<T>(1);
    const Complex<T> root = load_table(roots.table + roots.row_start(S::log_first) + column);
    const Complex<T> twiddle = seat.lane == 0 ? root : Complex<T>{-root.re, -root.im};
    const Complex<T>* const from = shared_points<T>() + seat.column;
#pragma unroll
    for (unsigned item = 0; item < tile_items; ++item) {
      held.at[item] = multiply_add(from[item * S::second_width],
                                   from[(item + tile_items) * S::second_width], twiddle);
    }
  } else {
#pragma unroll
    for (unsigned item = 0; item < tile_items; ++item) {
      held.at[item] = shared_points<T>()[item * tile_threads<T> + threadIdx.x];
    }
    if constexpr (S::log_second_lanes != 0) {
      held.template merge<S::log_second_lanes>(roots, S::log_first, column);
      __syncthreads();
      exchange_in_tile<T, S::log_second_lanes, false>(held);
    }
  }
}

#endif

/// Three resident blocks are 7% faster than two, although a register or two spill.
template <class T, unsigned LogLength>
__global__ void __launch_bounds__(tile_threads<T>, 3)
    transform_in_cluster([[maybe_unused]] Job<T> job, [[maybe_unused]] const Complex<T>* table) {
#if __CUDA_ARCH__ >= 900
  using S = Split<T, LogLength>;
  const Roots<T> roots{table, LogLength - log_tile_items};
  const unsigned rank = blockIdx.x % S::blocks;
  const unsigned start = blockIdx.x / S::blocks << LogLength;
  const TileMailbox<T> mailbox;
  prefetch_ahead(job, 1U << LogLength, 1U << log_tile_points<T>);

  TilePoints<T> held;
  const Seat loading = seat_across<T>(S::log_first_lanes);
  const Complex<T>* const from = job.input + start + rank * S::first_width + loading.column +
                                 (loading.lane << (LogLength - S::log_first));
#pragma unroll
  for (unsigned item = 0; item < tile_items; ++item) {
    held.at[item] = with_sign(load_data(from + item * S::stride), job.input_sign);
  }
  held.template start<S::log_first_lanes>();
  exchange_in_tile<T, S::log_first_lanes, true>(held);
  mailbox.open();
  const Seat sending = seat_along(S::log_first_lanes);
  held.merge(roots, S::log_first_lanes, sending.lane);
  mailbox.wait_until_all_are_open();
  send<S>(held, mailbox, rank * S::first_width + sending.column, sending.lane);
  mailbox.wait_until_full();

  const Seat storing = seat_across<T>(S::log_second_lanes);
  const unsigned column = rank * S::second_width + storing.column;
  const unsigned place = column + (storing.lane << S::log_first);
  receive<S>(held, roots, column);
  held.merge(roots, LogLength - log_tile_items, place);
  Complex<T>* const to = job.output + start + place;
#pragma unroll
  for (unsigned k = 0; k < tile_items; ++k) {
    to[k * S::stride] = with_sign(held.result(k), job.output_sign);
  }
#endif
}

template <class T, unsigned LogLength = log_tile_points<T> + 1>
RowKernel<T> find_cluster_kernel(unsigned log_length) {
  constexpr unsigned blocks = 1U << (LogLength - log_tile_points<T>);
  if constexpr (blocks > largest_cluster) {
    return {};
  } else {
    RowKernel<T> kernel = tile_kernel<T>(transform_in_cluster<T, LogLength>);
    kernel.shared_bytes += sizeof(std::uint64_t);  // the mailbox's barrier
    kernel.cluster_blocks = blocks;
    kernel.prefetch_mib = cluster_prefetch_mib;
    return log_length == LogLength ? kernel : find_cluster_kernel<T, LogLength + 1>(log_length);
  }
}

}  // namespace

template <class T>
RowKernel<T> cluster_kernel(unsigned log_length) {
  return find_cluster_kernel<T>(log_length);
}

template RowKernel<float> cluster_kernel(unsigned);
template RowKernel<double> cluster_kernel(unsigned);

}  // namespace peakline::detail::cuda_fft
