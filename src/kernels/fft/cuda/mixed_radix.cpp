// Plans for the mixed-radix kernel.

#include "kernels/fft/cuda/engine.hpp"
#include "kernels/fft/cuda/mixed.hpp"
#include "kernels/fft/cuda/mixed_layout.hpp"
#include "kernels/fft/maths.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail::cuda_fft {
namespace {

/// Row r and column c hold the power r c of the root of this order.
template <class T>
std::vector<std::complex<T>> power_table(std::size_t order, std::size_t rows, std::size_t columns) {
  const UnitRoots unit(order);
  std::vector<std::complex<T>> table;
  table.reserve(rows * columns);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      table.push_back(unit.at<T>(row * column));
    }
  }
  return table;
}

template <class T>
std::vector<std::complex<T>> prime_matrix(std::size_t prime) {
  const UnitRoots unit(prime);
  std::vector<std::complex<T>> matrix;
  for (std::size_t first = 0; first <= prime / 2; first += prime_pairs) {
    for (std::size_t n = 1; n <= prime / 2; ++n) {
      for (std::size_t k = first; k < first + prime_pairs; ++k) {
        matrix.push_back(unit.at<T>(n * k));
      }
    }
  }
  return matrix;
}

/// Steps in place leave an output's digits in reverse order, and its lowest digit picks the strand.
std::vector<std::uint16_t> last_slots(const PassLayout& layout) {
  const std::size_t strand_length = layout.length / layout.radices.front();
  std::vector<std::uint16_t> slots(layout.length / layout.radices.back());
  for (std::size_t output = 0; output < slots.size(); ++output) {
    std::size_t slot = output % layout.radices.front() * layout.width;
    std::size_t digits = output / layout.radices.front();
    std::size_t rest = strand_length;
    for (std::size_t step = 1; digits != 0; ++step) {
      rest /= layout.radices[step];
      slot += digits % layout.radices[step] * rest * layout.pitch();
      digits /= layout.radices[step];
    }
    slots[output] = static_cast<std::uint16_t>(slot);
  }
  return slots;
}

template <class T>
class MixedEngine final : public Engine<T> {
 public:
  MixedEngine(const FftShape& shape, const std::vector<PassLayout>& layouts)
      : Engine<T>(shape, layouts.size() == 1 ? late_prefetch_mib : 0), tables_(shape.device) {
    std::size_t done = 1;
    for (const PassLayout& layout : layouts) {
      launches_.push_back(
          {{.function = mixed_kernel<T>(layout.ends_in_prime(largest_radix<T>)).function,
            .threads = static_cast<unsigned>(layout.threads),
            .shared_bytes = static_cast<unsigned>(layout.shared_bytes),
            .points = static_cast<unsigned>(layout.width * layout.length)},
           make_pass(layout, done)});
      done *= layout.length;
    }
  }

  [[nodiscard]] std::size_t workspace_bytes(std::size_t batch) const override {
    return launches_.size() > 1 ? this->data_bytes(batch) : 0;
  }

 private:
  struct PassLaunch {
    Kernel<MixedPass<T>> kernel;
    MixedPass<T> pass;
  };

  MixedPass<T> make_pass(const PassLayout& layout, std::size_t done) {
    MixedPass<T> pass;
    pass.length = static_cast<unsigned>(layout.length);
    pass.columns = static_cast<unsigned>(this->length() / layout.length);
    pass.done = static_cast<unsigned>(done);
    pass.width = Divisor(layout.width);
    pass.strands = Divisor(layout.strands());
    pass.pitch = static_cast<unsigned>(layout.pitch());
    pass.last_slots = tables_.add_as_is(last_slots(layout));

    const std::size_t first = layout.radices.front();
    std::size_t rest = layout.length / first;
    if (done > 1) {
      pass.by_input = tables_.add(power_table<T>(done * first, first, done));
      pass.by_butterfly = tables_.add(power_table<T>(done * layout.length, rest, done));
    }
    pass.first = make_step(layout, first, rest);
    for (std::size_t step = 1; step + 1 < layout.radices.size(); ++step) {
      rest /= layout.radices[step];
      pass.middle[pass.middle_count++] = make_step(layout, layout.radices[step], rest);
    }
    pass.last = make_step(layout, layout.radices.back(), 1);
    pass.last.rest = Divisor(layout.length / layout.radices.back());
    return pass;
  }

  MixedStep<T> make_step(const PassLayout& layout, std::size_t radix, std::size_t rest) {
    return {.radix = static_cast<unsigned>(radix),
            .rest = Divisor(rest),
            .butterflies = Divisor(layout.width * layout.length / radix),
            .twiddles = tables_.add(power_table<T>(radix * rest, radix, rest)),
            .matrix = radix > largest_radix<T> ? tables_.add(prime_matrix<T>(radix)) : nullptr};
  }

  /// Only the last pass can work in place. The others alternate between the output and a spare.
  void run_job(CudaStream& stream, const Job<T>& job, std::size_t /*workspace*/) const override {
    const bool in_place = job.input == job.output;
    const StreamMemory scratch =
        stream.scratch(in_place || launches_.size() > 2 ? workspace_bytes(job.batch) : 0);
    auto* const spare = static_cast<Complex<T>*>(scratch.memory.get());
    Job<T> left = job;
    for (std::size_t index = 0; index < launches_.size(); ++index) {
      auto [kernel, pass] = launches_[index];
      Complex<T>* const between = left.input == job.output ? spare : job.output;
      pass.job = index + 1 == launches_.size() ? left : left.until(between);
      launch(stream, kernel, divide_up(job.batch * this->length(), kernel.points), pass);
      left = job.from(between);
    }
  }

  Tables tables_;
  std::vector<PassLaunch> launches_;
};

}  // namespace

template <class T>
std::shared_ptr<const FftEngine> plan_mixed(const FftShape& shape) {
  if (!is_smooth(shape.length, largest_summed_prime)) {
    return nullptr;
  }
  const CudaTraits& gpu = cuda_traits(shape.device);
  const MixedLimits limits{.point_bytes = sizeof(Complex<T>),
                           .largest_radix = largest_radix<T>,
                           .shared_bytes = gpu.shared_bytes,
                           .threads = mixed_kernel<T>(false).threads,
                           .threads_ending_in_prime = mixed_kernel<T>(true).threads,
                           .shares = thread_shares<T>};
  const std::vector<PassLayout> passes = lay_out_passes(shape.length, limits);
  const bool can_run = std::ranges::all_of(passes, [&](const PassLayout& pass) {
    return prepare(mixed_kernel<T>(pass.ends_in_prime(largest_radix<T>)), gpu);
  });
  return can_run ? std::make_shared<MixedEngine<T>>(shape, passes) : nullptr;
}

template std::shared_ptr<const FftEngine> plan_mixed<float>(const FftShape&);
template std::shared_ptr<const FftEngine> plan_mixed<double>(const FftShape&);

}  // namespace peakline::detail::cuda_fft
