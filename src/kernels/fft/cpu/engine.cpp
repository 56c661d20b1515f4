// Shares a call between threads, and puts Bluestein's algorithm round lengths that need it.

#include "kernels/fft/cpu/engine.hpp"

#include <algorithm>
#include <utility>

#include "kernels/fft/cpu/steps.hpp"
#include "kernels/fft/fft.hpp"
#include "kernels/fft/maths.hpp"
#include "runtime/cpu/stream.hpp"
#include "runtime/cpu/threads.hpp"

namespace peakline::detail {
namespace {

/// The largest transform that stays in L2 with its tiles and the conveyor's pieces.
constexpr std::size_t in_cache_bytes = std::size_t{256} << 10U;

/// Past this much for each thread, an output would not be found in cache again.
constexpr std::size_t cached_bytes_a_thread = std::size_t{4} << 20U;

constexpr std::size_t points_worth_a_thread = std::size_t{1} << 14U;

/// Who works on a transform: the calling thread, or all of them.
enum class Crew : std::uint8_t { alone, together };

template <class Body>
void share_out(Crew crew, std::size_t count, const Body& body) {
  if (crew == Crew::alone) {
    body(0, count);
  } else {
    cpu::parallel_for(count, body);
  }
}

template <class T>
class CpuFft final : public FftEngine {
 public:
  using Element = std::complex<T>;

  /// The tables are Bluestein's, or empty.
  CpuFft(const FftShape& planned, std::vector<Element> chirp, std::vector<Element> spectrum)
      : FftEngine(planned),
        length_(planned.length),
        steps_(fft_steps(T{})),
        smooth_(spectrum.empty() ? length_ : spectrum.size(), steps_.lanes),
        chirp_(std::move(chirp)),
        spectrum_(std::move(spectrum)) {}

  [[nodiscard]] std::size_t workspace_bytes(std::size_t batch) const override {
    return workers_for(batch) * scratch_a_worker() * sizeof(Element);
  }

  void run(Stream& stream, const FftCall& call) const override {
    const std::size_t workers = workers_for(call.batch);
    const std::size_t scratch_size = workers * scratch_a_worker();
    Element* const scratch =
        scratch_size == 0 ? nullptr : CpuStream::of(stream).scratch<Element>(scratch_size);
    const Element* const input = Span<const Element>(call.input).data();
    Element* const output = Span<Element>(call.output).data();
    // In place, a short transform's lines are in cache already.
    const bool streaming = outgrows_cache(call.output.size) && (input != output || is_long());
    const Crew crew = is_long() && workers == 1 ? Crew::together : Crew::alone;
    const std::size_t unit = is_padded() ? 1 : smooth_.transforms_together();
    const std::size_t units = divide_up(call.batch, unit);
    run_team(workers, [&](std::size_t thread, std::size_t threads) {
      const std::size_t first = units * thread / threads * unit;
      const std::size_t last = std::min(units * (thread + 1) / threads * unit, call.batch);
      const Worker worker{crew, scratch + thread * scratch_a_worker(),
                          outgrows_cache(workers * matrix_size() * sizeof(Element))};
      const FftTransfer<T> share{input + first * length_, output + first * length_,
                                 call.direction == FftDirection::inverse, streaming};
      is_padded() ? convolve(worker, share, last - first) : transform(worker, share, last - first);
    });
  }

 private:
  struct Worker {
    Crew crew;
    Element* scratch;  ///< a long transform's matrix, then a padded one's values
    bool streams_scratch;
  };

  [[nodiscard]] bool is_padded() const { return smooth_.length != length_; }
  [[nodiscard]] bool is_long() const { return smooth_.length * sizeof(Element) > in_cache_bytes; }
  [[nodiscard]] std::size_t matrix_size() const { return is_long() ? smooth_.length : 0; }

  [[nodiscard]] std::size_t scratch_a_worker() const {
    return matrix_size() + (is_padded() ? smooth_.length : 0);
  }

  /// The threads that take transforms of their own. Long ones that do not share out evenly get one
  /// worker, which calls on all the threads.
  [[nodiscard]] std::size_t workers_for(std::size_t batch) const {
    const std::size_t threads = cpu::thread_count();
    if (is_long()) {
      return batch % threads == 0 || batch >= 8 * threads ? threads : 1;
    }
    return std::min({threads, batch, divide_up(batch * smooth_.length, points_worth_a_thread)});
  }

  [[nodiscard]] static bool outgrows_cache(std::size_t bytes) {
    return bytes > cpu::thread_count() * cached_bytes_a_thread;
  }

  /// One thread takes both of the tiles that overlap at a ragged edge.
  template <class Phase>
  void run_phase(Crew crew, Phase phase, const FftTransfer<T>& transfer,
                 std::size_t columns) const {
    const std::size_t whole = columns / steps_.lanes;
    share_out(crew, whole, [&](std::size_t first, std::size_t last) {
      phase(smooth_, transfer, {first, last == whole ? divide_up(columns, steps_.lanes) : last});
    });
  }

  void transform(const Worker& worker, const FftTransfer<T>& all, std::size_t count) const {
    if (!is_long()) {
      steps_.transform_in_cache(smooth_, all, count);
      return;
    }
    for (std::size_t start = 0; start < count * smooth_.length; start += smooth_.length) {
      run_phase(worker.crew, steps_.first_phase,
                {all.input + start, worker.scratch, all.is_inverse, worker.streams_scratch},
                smooth_.second.rows);
      run_phase(worker.crew, steps_.second_phase,
                {worker.scratch, all.output + start, all.is_inverse, all.streaming},
                smooth_.first.rows);
    }
  }

  void convolve(const Worker& worker, const FftTransfer<T>& all, std::size_t count) const {
    Element* const padded = worker.scratch + matrix_size();
    const auto multiply = [&](const Element* input, const std::vector<Element>& factors,
                              Element* output, bool swaps_input, bool swaps_output) {
      share_out(worker.crew, factors.size(), [&](std::size_t first, std::size_t last) {
        steps_.multiply(input + first, factors.data() + first, output + first, last - first,
                        swaps_input, swaps_output);
      });
    };
    for (std::size_t start = 0; start < count * length_; start += length_) {
      multiply(all.input + start, chirp_, padded, all.is_inverse, false);
      share_out(worker.crew, smooth_.length - length_, [&](std::size_t first, std::size_t last) {
        std::fill(padded + length_ + first, padded + length_ + last, Element{});
      });
      transform(worker, {padded, padded, false, worker.streams_scratch}, 1);
      multiply(padded, spectrum_, padded, false, false);
      transform(worker, {padded, padded, true, worker.streams_scratch}, 1);
      multiply(padded, chirp_, all.output + start, false, all.is_inverse);
    }
  }

  std::size_t length_;
  FftSteps<T> steps_;
  SmoothFft<T> smooth_;  ///< of the length, or of the one that it is padded to
  std::vector<Element> chirp_;
  std::vector<Element> spectrum_;
};

template <class T>
std::shared_ptr<const FftEngine> plan_on_cpu(const FftShape& shape) {
  std::vector<std::complex<T>> factors;
  std::vector<std::complex<T>> spectrum;
  if (!is_smooth(shape.length, largest_cpu_radix)) {
    factors = chirp<T>(shape.length);
    spectrum =
        chirp_spectrum<T>(shape.length, next_smooth(2 * shape.length - 1, 5, least_split_length));
  }
  return std::make_shared<CpuFft<T>>(shape, std::move(factors), std::move(spectrum));
}

}  // namespace

void transform_on_host(std::span<std::complex<double>> values) {
  Stream stream{Device("cpu")};
  const Bytes bytes = host_span(values.data(), values.size()).bytes();
  const CpuFft<double> engine({stream.device(), ElementType::f64, values.size()}, {}, {});
  engine.run(stream, {bytes, bytes, 1, FftDirection::forward});
}

std::shared_ptr<const FftEngine> plan_fft_cpu(const FftShape& shape) {
  return shape.type == ElementType::f32 ? plan_on_cpu<float>(shape) : plan_on_cpu<double>(shape);
}

}  // namespace peakline::detail
