// The resident kernel (sm_90 and later). A team reads its next transform from device memory while
// it finishes this one.

#include "kernels/fft/cuda/resident_team.cuh"

namespace peakline::detail::cuda_fft::resident {
namespace {

constexpr unsigned block_threads = block_teams * team_threads;

struct BlockMemory {
  Factors factors;
  InnerRoots roots;
  Half halves[block_teams][2];
  unsigned next_transform[block_teams];
  unsigned first_untaken;
};

#if __CUDA_ARCH__ >= 900

/// Tells the compiler that a warp's lanes agree, which spares their registers and branches.
__device__ unsigned uniform(unsigned value) { return __shfl_sync(~0U, value, 0); }

template <class Table>
__device__ __forceinline__ void copy_table(const Table& from, Table& to, float imaginary_sign) {
#pragma unroll
  for (unsigned first = 0; first < sizeof(Table) / sizeof(Two); first += block_threads) {
    if (const unsigned index = first + threadIdx.x; index < sizeof(Table) / sizeof(Two)) {
      const float4 two = __ldcg(reinterpret_cast<const float4*>(&from) + index);
      reinterpret_cast<Two*>(&to)[index] = {
          {{two.x, two.y * imaginary_sign}, {two.z, two.w * imaginary_sign}}};
    }
  }
}

__device__ __forceinline__ void set_up(BlockMemory& memory, const Constants& constants,
                                       float sign) {
  copy_table(constants.factors, memory.factors, sign);
  copy_table(constants.inner, memory.roots, 1);
  if (threadIdx.x == 0) {
    for (auto& halves : memory.halves) {
      for (Half& half : halves) {
        half.is_split.expect(team_threads);
        half.is_filtered.expect(team_threads);
      }
    }
    memory.first_untaken = blockIdx.x + block_teams * gridDim.x;
  }
  __syncthreads();
}

/// A thread's points of the batch in device memory.
class Column {
 public:
  using Chirp = Read<side>;

  __device__ Column(const Job<float>& job, unsigned length) : job_(job), length_(length) {}

  [[nodiscard]] __device__ __forceinline__ Held read(unsigned transform) const {
    const Complex<float>* const from = job_.input + (transform * length_ + column_);
    Held held{};
#pragma unroll
    for (unsigned k = 0; k < side; ++k) {
      if (has(k)) {
        // Through the L1 cache, since unaligned warps share their first and last sectors.
        const float2 pair = __ldca(reinterpret_cast<const float2*>(from + k * team_threads));
        held.at[k] = {pair.x, pair.y};
      }
    }
    return held;
  }

  __device__ __forceinline__ void write(unsigned transform, const Held& conjugates,
                                        const Chirp& chirp) const {
    Complex<float>* const to = job_.output + (transform * length_ + column_);
#pragma unroll
    for (unsigned k = 0; k < side; ++k) {
      const Complex<float> point = conjugate(conjugates.at[k]) * chirp.of[k];
      if (has(k)) {
        to[k * team_threads] = point;
      }
    }
  }

 private:
  /// A transform is longer than a quarter of its padded length.
  [[nodiscard]] __device__ bool has(unsigned k) const {
    return k < side / 2 || k * team_threads < length_ - column_;
  }

  const Job<float>& job_;
  unsigned length_;
  unsigned column_ = column_of(Team::thread());
};

__device__ __forceinline__ void multiply(Held& held, const Column::Chirp& chirp) {
#pragma unroll
  for (unsigned k = 0; k < side; ++k) {
    held.at[k] = held.at[k] * chirp.of[k];
  }
}

#endif

/// Blocks take equal shares of the batch. The scheduler favours one of a block's teams, so they
/// take transforms from their share as they come free.
__global__ void __launch_bounds__(block_threads, 1)
    convolve_batch([[maybe_unused]] Job<float> job, [[maybe_unused]] const Constants* constants,
                   [[maybe_unused]] unsigned length) {
#if __CUDA_ARCH__ >= 900
  BlockMemory& memory = *reinterpret_cast<BlockMemory*>(shared_points<float>());
  const unsigned own = uniform(threadIdx.x / team_threads);
  const Team team(memory.halves[own], memory.factors, memory.roots);
  const Column column(job, length);

  unsigned transform = blockIdx.x + own * gridDim.x;
  // Past the end of the batch, reading a transform again costs less than a branch.
  Held input = column.read(transform < job.batch ? transform : blockIdx.x);
  set_up(memory, *constants, job.input_sign);
  multiply(input, {memory.factors.chirp, Team::thread()});
#pragma unroll 1
  for (unsigned parity = 0; transform < job.batch; parity ^= 1U) {
    if (Team::thread() == 0) {
      memory.next_transform[own] = atomicAdd(&memory.first_untaken, gridDim.x);
    }
    team.split<0>(input);
    team.split<1>(input);
    Held parts[2];
    team.start_parts(parts, parity);
    const unsigned next = uniform(memory.next_transform[own]);
    if (Team::thread() == team_threads - 1 && next < job.batch) {
      prefetch_points(job.input + next * length, length);
    }
    team.finish_parts(parts);
    input = column.read(next < job.batch ? next : transform);
    const Held output = team.join(*constants, parity);
    const Column::Chirp chirp(memory.factors.chirp, Team::thread());
    column.write(transform, output, chirp);
    multiply(input, chirp);
    transform = next;
  }
#endif
}

}  // namespace

ResidentKernel kernel() { return {convolve_batch, block_threads, sizeof(BlockMemory)}; }

}  // namespace peakline::detail::cuda_fft::resident
