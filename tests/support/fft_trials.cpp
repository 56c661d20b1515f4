#include "support/fft_trials.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <peakline/buffer.hpp>
#include <peakline/copy.hpp>
#include <peakline/cpu.hpp>

#include "kernels/fft/maths.hpp"

namespace peakline::test {
namespace {

/// Rounding errors add like a random walk. FFTW's are about a third of this.
template <class T>
double usual_fft_error(std::size_t length) {
  constexpr double rounding = std::numeric_limits<T>::epsilon() / 2;
  return (detail::is_smooth(length, 13) ? 2 : 4) * rounding *
         std::sqrt(std::log2(static_cast<double>(length)));
}

/// A span with NaN on both sides.
template <class Element>
class Guarded {
 public:
  Guarded(Stream& stream, std::size_t offset, std::size_t count)
      : all_(stream.device(), offset + count + 2 * guard), first_(guard + offset), count_(count) {
    fill_bytes(stream, all_, poison);
  }

  [[nodiscard]] Span<Element> span() const { return all_.subspan(first_, count_); }

  [[nodiscard]] bool is_intact(Stream& stream) const {
    const auto is_poison = [&](Span<Element> side) {
      return std::ranges::all_of(download(stream, Span<std::uint8_t>(side.bytes())),
                                 [](std::uint8_t byte) { return byte == poison; });
    };
    return is_poison(all_.subspan(0, first_)) && is_poison(all_.subspan(first_ + count_, guard));
  }

 private:
  static constexpr std::size_t guard = 1024;
  static constexpr std::uint8_t poison = 0xFF;

  Buffer<Element> all_;
  std::size_t first_;
  std::size_t count_;
};

/// Zadoff and Chu's sequence, exp(-pi i rate n (n + length % 2) / length). Its points are all
/// equally large, and so are its bins.
struct Sweep {
  explicit Sweep(std::size_t length) : signal(length), bins(length) {
    std::size_t rate = length * 5 / 13 + 1;
    while (std::gcd(rate, length) != 1) {
      ++rate;
    }
    const detail::UnitRoots roots(2 * length);
    cpu::parallel_for(length, [&](std::size_t first, std::size_t last) {
      for (std::size_t n = first; n < last; ++n) {
        signal[n] = roots.at<double>(n * (n + length % 2) % (2 * length) * rate);
      }
    });
    // The twiddles of bin `rate * shift` shift the signal, which leaves its sum as it was.
    const std::complex<double> sum(
        std::accumulate(signal.begin(), signal.end(), std::complex<long double>(),
                        [](auto total, std::complex<long double> point) { return total + point; }));
    cpu::parallel_for(length, [&](std::size_t first, std::size_t last) {
      for (std::size_t shift = first; shift < last; ++shift) {
        bins[rate * shift % length] = sum * std::conj(signal[shift]);
      }
    });
  }

  std::vector<std::complex<double>> signal;
  std::vector<std::complex<double>> bins;
};

template <class T>
double relative_error(const std::vector<std::complex<T>>& found,
                      const std::vector<std::complex<double>>& expected, double scale) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    error += std::norm(std::complex<double>(found[i]) - scale * expected[i]);
    size += std::norm(scale * expected[i]);
  }
  return std::sqrt(error / size);
}

}  // namespace

template <class T>
std::vector<std::complex<T>> FftTrials<T>::input(std::size_t batch) const {
  std::vector<std::complex<T>> values(batch * plan_.length());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = signals_(i);
  }
  return values;
}

template <class T>
testing::AssertionResult FftTrials<T>::run(Stream& stream, const FftTrial& trial) const {
  const auto failure = [&] {
    return testing::AssertionFailure()
           << 'f' << 8 * sizeof(T) << ", " << trial.batch << " of length " << plan_.length()
           << (trial.direction == FftDirection::forward ? ", forward" : ", inverse")
           << (trial.is_in_place ? ", in place" : ", apart") << ", offsets " << trial.input_offset
           << " and " << trial.output_offset << ": ";
  };
  const std::vector<std::complex<T>> values = input(trial.batch);
  const Guarded<std::complex<T>> from(stream, trial.input_offset, values.size());
  const Guarded<std::complex<T>> apart(stream, trial.output_offset,
                                       trial.is_in_place ? 0 : values.size());
  const auto& to = trial.is_in_place ? from : apart;
  upload(stream, values, from.span());
  fft(stream, plan_, from.span(), to.span(), trial.direction);

  const suite::FftVerdict verdict = signals_.judge(stream, to.span(), trial.direction);
  if (verdict.mismatch) {
    return failure() << *verdict.mismatch;
  }
  if (const double usual = usual_fft_error<T>(plan_.length()); verdict.relative_error > usual) {
    return failure() << "the relative error is " << verdict.relative_error << ", over " << usual;
  }
  if (!from.is_intact(stream) || !to.is_intact(stream)) {
    return failure() << "memory beside the spans changed";
  }
  if (!trial.is_in_place && download(stream, from.span()) != values) {
    return failure() << "the input changed";
  }
  return testing::AssertionSuccess();
}

template <class T>
testing::AssertionResult transforms_both_ways(Stream& stream, std::size_t length) {
  const bool is_gpu = !stream.device().info().is_cpu;
  const std::size_t points = is_gpu ? 70'000 : 5'000;
  const std::size_t batch = !is_gpu && length > 1U << 15U ? 1 : points / length / 2 * 2 + 3;
  const FftTrials<T> trials(stream.device(), length);
  const testing::AssertionResult forward = trials.run(stream, {.batch = batch});
  if (!forward) {
    return forward;
  }
  return trials.run(stream,
                    {.batch = batch, .direction = FftDirection::inverse, .is_in_place = true});
}

template <class T>
testing::AssertionResult transforms_a_sweep(Stream& stream, std::size_t length) {
  const Sweep sweep(length);
  const FftPlan<T> plan(stream.device(), length);
  const Guarded<std::complex<T>> from(stream, 0, length);
  const Guarded<std::complex<T>> to(stream, 0, length);
  upload(stream, std::vector<std::complex<T>>(sweep.signal.begin(), sweep.signal.end()),
         from.span());
  fft(stream, plan, from.span(), to.span());
  const double there = relative_error(download(stream, to.span()), sweep.bins, 1);
  fft(stream, plan, to.span(), to.span(), FftDirection::inverse);
  const double back =
      relative_error(download(stream, to.span()), sweep.signal, static_cast<double>(length));

  const double usual = usual_fft_error<T>(length);
  const bool is_intact = from.is_intact(stream) && to.is_intact(stream);
  return testing::AssertionResult(there <= usual && back <= 2 * usual && is_intact)
         << 'f' << 8 * sizeof(T) << ", length " << length << ": the relative error is " << there
         << " there and " << back << " back, where " << usual << " each way is usual"
         << (is_intact ? "" : "; memory beside the spans changed");
}

template class FftTrials<float>;
template class FftTrials<double>;
template testing::AssertionResult transforms_both_ways<float>(Stream&, std::size_t);
template testing::AssertionResult transforms_both_ways<double>(Stream&, std::size_t);
template testing::AssertionResult transforms_a_sweep<float>(Stream&, std::size_t);
template testing::AssertionResult transforms_a_sweep<double>(Stream&, std::size_t);

}  // namespace peakline::test
