// Lengths with a large prime factor, as a convolution whose length is a power of two. The transform
// back is a forward one between two conjugations.

#include "kernels/fft/cuda/power_of_two.hpp"
#include "kernels/fft/cuda/resident.hpp"
#include "kernels/fft/maths.hpp"
#include "runtime/cuda/scratch_layout.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail::cuda_fft {
namespace {

unsigned log_padded(const FftShape& shape, unsigned at_least) {
  return std::max(log_above(2 * shape.length), at_least);
}

template <class T>
std::vector<std::complex<T>> conjugate_spectrum(std::size_t length, unsigned log_padded) {
  std::vector<std::complex<T>> spectrum = chirp_spectrum<T>(length, std::size_t{1} << log_padded);
  for (std::complex<T>& value : spectrum) {
    value = std::conj(value);
  }
  return spectrum;
}

/// Reorders each run of `lanes` values from the order of bins to that of the lanes that hold them.
template <class Value>
std::vector<Value> in_lane_order(const std::vector<Value>& values, std::size_t lanes,
                                 std::size_t items) {
  std::vector<Value> ordered(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    const std::size_t lane = index % lanes;
    ordered[index] = values[index - lane + lane / items + lanes / items * (lane % items)];
  }
  return ordered;
}

[[nodiscard]] bool runs_resident_kernel(const CudaTraits& gpu) {
  const resident::ResidentKernel kernel = resident::kernel();
  return prepare(kernel, gpu) && CudaLauncher("fft", gpu, kernel.function).has_sm_90_code();
}

template <class T>
class ShortBluestein final : public Engine<T> {
 public:
  ShortBluestein(const FftShape& shape, const ConvolutionKernel<T>& kernel, unsigned log_padded)
      : Engine<T>(shape, kernel.prefetch_mib),
        kernel_(kernel),
        rows_(kernel.points >> log_padded),
        tables_(shape.device) {
    const unsigned log_items = log_convolution_items(log_padded);
    const std::size_t items = std::size_t{1} << log_items;
    const std::size_t lanes = std::size_t{1} << (log_padded - log_items);
    const std::size_t half = items * lanes / 2;
    const auto roots = root_table<T>(log_padded, log_items);
    auto factors = chirp<T>(shape.length);
    factors.resize(half);
    auto spectrum = in_lane_order(conjugate_spectrum<T>(shape.length, log_padded), lanes, items);
    spectrum.resize(half + 1);
    constants_ = {.length = static_cast<unsigned>(shape.length),
                  .chirp = tables_.add(factors),
                  .roots = tables_.add(roots),
                  .roots_by_lane = tables_.add(in_lane_order(roots, lanes, items)),
                  .spectrum = tables_.add(spectrum)};
    if (has_resident_kernel && log_padded == resident::log_padded &&
        runs_resident_kernel(cuda_traits(shape.device))) {
      resident_constants_ = tables_.add_as_is(resident::make_constants(shape.length));
    }
  }

 private:
  static constexpr bool has_resident_kernel = std::is_same_v<T, float>;

  void run_job(CudaStream& stream, const Job<T>& job, std::size_t /*workspace*/) const override {
    if constexpr (has_resident_kernel) {
      const unsigned blocks = stream.traits().multiprocessors;
      if (resident_constants_ != nullptr && job.batch >= least_resident_share * blocks) {
        launch(stream, resident::kernel(), blocks, job, resident_constants_, constants_.length);
        return;
      }
    }
    launch(stream, kernel_, divide_up(job.batch, rows_), job, constants_);
  }

  ConvolutionKernel<T> kernel_;
  unsigned rows_;
  Tables tables_;
  ConvolutionTables<T> constants_;
  const resident::Constants* resident_constants_ = nullptr;  ///< null if that kernel does not suit
};

/// The products are folded into the loads and stores of the two transforms' passes.
template <class T>
class LongBluestein final : public Engine<T> {
 public:
  LongBluestein(const FftShape& shape, unsigned log_padded)
      : Engine<T>(shape),
        chain_(shape.device, log_padded),
        tables_(shape.device),
        chirp_{tables_.add(chirp<T>(shape.length)), static_cast<unsigned>(shape.length)},
        filter_{tables_.add(conjugate_spectrum<T>(shape.length, log_padded)), 1U << log_padded} {}

  [[nodiscard]] std::size_t workspace_bytes(std::size_t batch) const override {
    return Scratch(*this, transforms_at_once(batch, false)).layout.bytes();
  }

 private:
  struct Scratch {
    Scratch(const LongBluestein& plan, std::size_t batch)
        : there(layout.add<Complex<T>>(batch * plan.filter_.count)),
          back(layout.add<Complex<T>>(batch * plan.filter_.count)),
          counters(layout.add<unsigned>(plan.chain_.counters(batch))) {}

    ScratchLayout layout;
    ScratchLayout::Array<Complex<T>> there;
    ScratchLayout::Array<Complex<T>> back;
    ScratchLayout::Array<unsigned> counters;
  };

  [[nodiscard]] std::size_t transforms_at_once(std::size_t batch,
                                               bool /*in_place*/) const override {
    return std::min(batch, divide_up(padded_bytes_at_once, filter_.count * sizeof(Complex<T>)));
  }

  void run_job(CudaStream& stream, const Job<T>& job, std::size_t /*workspace*/) const override {
    const Scratch arrays(*this, job.batch);
    const StreamMemory scratch = stream.scratch(arrays.layout.bytes());
    Complex<T>* const filtered = arrays.there.in(scratch);
    unsigned* const counters = arrays.counters.in(scratch);
    chain_.run(stream, job.until(filtered), {filtered, counters}, chirp_, filter_);
    chain_.run(stream, job.from(filtered), {arrays.back.in(scratch), counters}, {}, chirp_);
  }

  PassChain<T> chain_;
  Tables tables_;
  Window<T> chirp_;
  Window<T> filter_;
};

}  // namespace

template <class T>
std::shared_ptr<const FftEngine> plan_short_bluestein(const FftShape& shape) {
  const unsigned log_length = log_padded(shape, log_shortest_convolution);
  const ConvolutionKernel<T> kernel = convolution_kernel<T>(log_length);
  const std::size_t prime = shape.length == 1 ? 1 : prime_factors(shape.length).back();
  const bool is_best = prime > largest_summed_prime ||
                       prefers_convolution(shape.length, std::size_t{1} << log_length, prime);
  return is_best && prepare(kernel, cuda_traits(shape.device))
             ? std::make_shared<ShortBluestein<T>>(shape, kernel, log_length)
             : nullptr;
}

template <class T>
std::shared_ptr<const FftEngine> plan_long_bluestein(const FftShape& shape) {
  return std::make_shared<LongBluestein<T>>(shape, log_padded(shape, log_shortest_in_passes));
}

template std::shared_ptr<const FftEngine> plan_short_bluestein<float>(const FftShape&);
template std::shared_ptr<const FftEngine> plan_short_bluestein<double>(const FftShape&);
template std::shared_ptr<const FftEngine> plan_long_bluestein<float>(const FftShape&);
template std::shared_ptr<const FftEngine> plan_long_bluestein<double>(const FftShape&);

}  // namespace peakline::detail::cuda_fft
