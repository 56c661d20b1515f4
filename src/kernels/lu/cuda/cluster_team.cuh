#pragma once

#include "kernels/lu/cuda/teams.cuh"

namespace peakline::detail::lu_kernels {

inline constexpr unsigned most_cluster_blocks = 16;

/// A cluster, from sm_90 on. Each block writes its best row into every block's shared memory, with
/// stores that count down a barrier there: one trip across the cluster for each column.
template <class T, unsigned Width>
class ClusterTeam : public ManyBlocks<T, Width> {
  using Base = ManyBlocks<T, Width>;

 public:
  using Row = Base::Row;

  explicit ClusterTeam(unsigned block_count) : Base{block_count} {}

  __device__ static void gather() {
#if __CUDA_ARCH__ >= 900
    if (threadIdx.x < 2) {
      asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(barrier(threadIdx.x)) : "memory");
    }
    asm volatile("barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;" ::: "memory");
#endif
  }

  __device__ const Row& choose(const T (&values)[Width], int position, Step step) const {
    // Two sets in turn, since a block can be a step ahead of another.
    __shared__ Row inboxes[2][most_cluster_blocks];
    const unsigned turn = step.column % 2;
    send(Base::Block::choose(values, position, step), inboxes[turn][this->rank()], barrier(turn));
    receive(barrier(turn), step.column / 2 % 2);
    const bool has_offer = lane_index() < this->blocks;
    const Row& offer = inboxes[turn][has_offer ? lane_index() : 0];
    const int offered = offer.position;
    // Some block has a row left, so a lane without an offer cannot win.
    return inboxes[turn][highest_bit(
        best_lanes(offer.row[step.column], has_offer ? offered : no_position))];
  }

 private:
  static_assert(run_columns % 4 == 0, "a step's place in its run gives its barrier's phase");
  static constexpr unsigned pieces = sizeof(Row) / sizeof(uint4);
  static_assert(pieces <= warp_size);

  __device__ static unsigned barrier(unsigned turn) {
    __shared__ std::uint64_t barriers[2];
    return shared_address(&barriers[turn]);
  }

  /// The warps share the blocks to send to. `inbox` and `arrival` stand for their twins there.
  __device__ void send([[maybe_unused]] const Row& row, [[maybe_unused]] const Row& inbox,
                       [[maybe_unused]] unsigned arrival) const {
#if __CUDA_ARCH__ >= 900
    if (lane_index() < pieces) {
      const uint4 piece = reinterpret_cast<const uint4*>(&row)[lane_index()];
      const unsigned place = shared_address(&inbox) + lane_index() * sizeof(uint4);
#pragma unroll 1
      for (unsigned block = warp_index(); block < this->blocks; block += blockDim.x / warp_size) {
        asm volatile(
            "{ .reg .b32 place, arrival;"
            "  mapa.shared::cluster.u32 place, %0, %2; mapa.shared::cluster.u32 arrival, %1, %2;"
            "  st.async.shared::cluster.mbarrier::complete_tx::bytes.v4.b32"
            "      [place], {%3, %4, %5, %6}, [arrival]; }" ::"r"(place),
            "r"(arrival), "r"(block), "r"(piece.x), "r"(piece.y), "r"(piece.z), "r"(piece.w)
            : "memory");
      }
    }
#endif
  }

  __device__ void receive([[maybe_unused]] unsigned arrival,
                          [[maybe_unused]] unsigned phase) const {
#if __CUDA_ARCH__ >= 900
    if (threadIdx.x == 0) {
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(arrival),
                   "r"(this->blocks * unsigned{sizeof(Row)})
                   : "memory");
    }
    for (unsigned arrived = 0; arrived == 0;) {
      asm volatile(
          "{ .reg .pred done;"
          "  mbarrier.try_wait.parity.acquire.cluster.shared.b64 done, [%1], %2;"
          "  selp.u32 %0, 1, 0, done; }"
          : "=r"(arrived)
          : "r"(arrival), "r"(phase)
          : "memory");
    }
#endif
  }
};

}  // namespace peakline::detail::lu_kernels
