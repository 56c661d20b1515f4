#include "kernels/fft/cuda/power_of_two.hpp"

#include <bit>

#include "kernels/fft/maths.hpp"
#include "runtime/cuda/scratch_layout.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail::cuda_fft {
namespace {

/// Two passes are as even as they can be. Of three the second is short, since a group has as many
/// tiles as that pass has points, and the cache must hold a group.
std::vector<unsigned> split_into_passes(unsigned log_length) {
  if (log_length <= 2 * log_longest_pass) {
    const unsigned first = std::max(log_length / 2, log_shortest_first_pass);
    return {first, log_length - first};
  }
  const unsigned outer = log_length - log_second_pass;
  const unsigned first = std::max((outer + 1) / 2, log_shortest_first_pass);
  return {first, log_second_pass, outer - first};
}

/// Hints, each worth 1% on an H100. A small L1 cache holds fewer loads in flight, which suits
/// device memory.
template <class T>
void advise_driver(const RowKernel<T>& kernel, std::size_t length) {
  const auto advise = [&](cudaFuncAttribute attribute, int value) {
    cu::check(
        cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel.function), attribute, value),
        "fft");
  };
  if (kernel.cluster_blocks > 1) {
    advise(cudaFuncAttributeClusterSchedulingPolicyPreference,
           cudaClusterSchedulingPolicyLoadBalancing);
  } else if (std::is_same_v<T, float> && prefers_small_cache(length)) {
    advise(cudaFuncAttributePreferredSharedMemoryCarveout, cudaSharedmemCarveoutMaxShared);
  }
}

/// One launch, in which a block or a cluster holds whole transforms.
template <class T>
class RowEngine final : public Engine<T> {
 public:
  RowEngine(const FftShape& shape, const RowKernel<T>& kernel, unsigned log_items)
      : Engine<T>(shape, kernel.prefetch_mib),
        kernel_(kernel),
        tables_(shape.device),
        roots_(tables_.add(root_table<T>(log_above(shape.length), log_items))) {
    advise_driver(kernel, shape.length);
  }

 private:
  void run_job(CudaStream& stream, const Job<T>& job, std::size_t /*workspace*/) const override {
    launch(stream, kernel_, divide_up(job.batch * this->length(), kernel_.points), job, roots_);
  }

  RowKernel<T> kernel_;
  Tables tables_;
  const Complex<T>* roots_;
};

template <class T>
class PassEngine final : public Engine<T> {
 public:
  explicit PassEngine(const FftShape& shape)
      : Engine<T>(shape), chain_(shape.device, log_above(shape.length)) {}

  [[nodiscard]] std::size_t workspace_bytes(std::size_t batch) const override {
    return this->data_bytes(batch);
  }

 private:
  /// In place, a spare copy of half the batch leaves room in the workspace for counters.
  [[nodiscard]] std::size_t transforms_at_once(std::size_t batch, bool in_place) const override {
    const std::size_t half = divide_up(std::min(batch, most_points / this->length()), 2);
    return in_place && chain_.counters(half) != 0 ? half : batch;
  }

  void run_job(CudaStream& stream, const Job<T>& job, std::size_t workspace) const override {
    const bool in_place = job.input == job.output;
    ScratchLayout layout;
    const auto spare = layout.add<Complex<T>>(in_place ? job.batch * this->length() : 0);
    const bool has_room = layout.bytes() < workspace;
    const auto counters = layout.add<unsigned>(has_room ? chain_.counters(job.batch) : 0);
    const StreamMemory scratch = stream.scratch(layout.bytes());
    chain_.run(stream, job,
               {.between = in_place ? spare.in(scratch) : job.output,
                .counters = has_room ? counters.in(scratch) : nullptr});
  }

  PassChain<T> chain_;
};

}  // namespace

template <class T>
std::vector<std::complex<T>> root_table(unsigned log_length, unsigned log_items) {
  const Roots<T> roots{.log_width = log_length - log_items};
  const UnitRoots unit(std::size_t{1} << log_length);
  std::vector<std::complex<T>> table(roots.row_start(log_length));
  for (unsigned log_half = 0; log_half < log_length; ++log_half) {
    const unsigned start = roots.row_start(log_half);
    for (std::size_t k = 0; k < roots.row_start(log_half + 1) - start; ++k) {
      table[start + k] = unit.at<T>(k << (log_length - 1 - log_half));
    }
  }
  return table;
}

template <class T>
PassChain<T>::PassChain(const Device& device, unsigned log_length)
    : log_lengths_(split_into_passes(log_length)), tables_(device) {
  const CudaTraits& gpu = cuda_traits(device);
  if (!prepare(kernel_, gpu)) {
    throw Unsupported("fft: this length needs a GPU with 64 KiB of shared memory a block");
  }
  const bool has_third = log_lengths_.size() == 3;
  common_.roots = {tables_.add(root_table<T>(log_length, log_tile_items)),
                   log_length - log_tile_items};
  common_.log_total = log_length;
  common_.log_third = has_third ? log_lengths_[2] : 0;
  common_.log_group = has_third ? log_lengths_[1] : log_length - log_tile_points<T>;
  static_assert(longest_lag >= 1U << (2 * log_longest_pass - log_tile_points<T>),
                "a tile must never wait for a later block");
  common_.lag = std::min((1U << common_.log_group) + gpu.multiprocessors, longest_lag);
}

template <class T>
std::size_t PassChain<T>::counters(std::size_t batch) const {
  return tiles(batch) > common_.lag ? tiles(batch) >> common_.log_group : 0;
}

template <class T>
void PassChain<T>::run(CudaStream& stream, const Job<T>& job, const Room& room, Window<T> on_input,
                       Window<T> on_output) const {
  Passes<T> work = common_;
  work.first = {.job = job.until(room.between), .log_length = log_lengths_[0], .window = on_input};
  if (room.counters != nullptr && counters(job.batch) != 0) {
    work.finished = room.counters;
    cu::check(
        cudaMemsetAsync(work.finished, 0, counters(job.batch) * sizeof(unsigned), stream.handle()),
        "fft");
  }
  const auto flush = [&] {
    const std::size_t blocks = tiles(job.batch);
    launch(stream, kernel_, work.finished == nullptr ? blocks : 2 * (blocks + work.lag), work);
    work = common_;
  };
  if (work.finished == nullptr) {
    flush();
  }
  const Job<T> rest = job.from(room.between);
  unsigned log_done = log_lengths_[0];
  for (std::size_t index = 1; index < log_lengths_.size(); ++index) {
    const bool is_last = index + 1 == log_lengths_.size();
    work.later = {.job = is_last ? rest : rest.until(room.between),
                  .log_length = log_lengths_[index],
                  .log_done = log_done,
                  .window = is_last ? on_output : Window<T>{}};
    flush();
    log_done += log_lengths_[index];
  }
}

template <class T>
std::shared_ptr<const FftEngine> plan_power_of_two(const FftShape& shape) {
  if (!std::has_single_bit(shape.length)) {
    return nullptr;
  }
  const CudaTraits& gpu = cuda_traits(shape.device);
  const unsigned log_length = log_above(shape.length);
  if (const auto kernel = row_kernel<T>(log_length); prepare(kernel, gpu)) {
    return std::make_shared<RowEngine<T>>(shape, kernel, log_row_items(log_length));
  }
  if (const auto kernel = cluster_kernel<T>(log_length); prepare(kernel, gpu)) {
    return std::make_shared<RowEngine<T>>(shape, kernel, log_tile_items);
  }
  return log_length < log_shortest_in_passes ? nullptr : std::make_shared<PassEngine<T>>(shape);
}

template std::vector<std::complex<float>> root_table(unsigned, unsigned);
template std::vector<std::complex<double>> root_table(unsigned, unsigned);
template class PassChain<float>;
template class PassChain<double>;
template std::shared_ptr<const FftEngine> plan_power_of_two<float>(const FftShape&);
template std::shared_ptr<const FftEngine> plan_power_of_two<double>(const FftShape&);

}  // namespace peakline::detail::cuda_fft
