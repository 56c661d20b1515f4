#include "support/fft_trials.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <peakline/buffer.hpp>
#include <peakline/copy.hpp>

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
  const std::size_t batch =
      length > (is_gpu ? 1U << 21U : 1U << 15U) ? 1 : points / length / 2 * 2 + 3;
  const FftTrials<T> trials(stream.device(), length);
  const testing::AssertionResult forward = trials.run(stream, {.batch = batch});
  if (!forward) {
    return forward;
  }
  return trials.run(stream,
                    {.batch = batch, .direction = FftDirection::inverse, .is_in_place = true});
}

template class FftTrials<float>;
template class FftTrials<double>;
template testing::AssertionResult transforms_both_ways<float>(Stream&, std::size_t);
template testing::AssertionResult transforms_both_ways<double>(Stream&, std::size_t);

}  // namespace peakline::test
