#include <algorithm>
#include <peakline/cpu.hpp>

#include "kernels/fft/fft.hpp"
#include "kernels/fft/maths.hpp"

namespace peakline::detail {
namespace {

/// Stockham's algorithm in f64, a prime factor a pass, inside Bluestein's where one is large.
template <class T>
class PlainFft final : public FftEngine {
 public:
  explicit PlainFft(const FftShape& planned) : FftEngine(planned), size_(planned.length) {
    if (!is_smooth(size_, 13)) {
      size_ = next_smooth(2 * size_ - 1, 2);
      chirp_ = chirp<double>(planned.length);
      spectrum_ = chirp_spectrum<double>(planned.length, size_);
    }
    const UnitRoots roots(size_);
    for (std::size_t k = 0; k < size_; ++k) {
      roots_.push_back(roots.at<double>(k));
    }
  }

  [[nodiscard]] std::size_t workspace_bytes(std::size_t /*batch*/) const override { return 0; }

  void run(Stream& /*stream*/, const FftCall& call) const override {
    const std::size_t length = shape().length;
    const auto* input = Span<const std::complex<T>>(call.input).data();
    auto* output = Span<std::complex<T>>(call.output).data();
    const auto turned = [&](std::complex<double> value) {
      return call.direction == FftDirection::inverse ? std::conj(value) : value;
    };
    cpu::parallel_for(call.batch, [&](std::size_t first, std::size_t last) {
      for (std::size_t index = first; index < last; ++index) {
        Values values(size_);
        std::transform(input + index * length, input + (index + 1) * length, values.begin(),
                       turned);
        chirp_.empty() ? forward(values) : convolve(values);
        std::transform(values.data(), values.data() + length, output + index * length, turned);
      }
    });
  }

 private:
  using Values = std::vector<std::complex<double>>;

  void forward(Values& values) const {
    Values next(size_);
    std::size_t done = 1;
    for (const std::size_t radix : prime_factors(size_)) {
      const std::size_t rest = size_ / done / radix;
      for (std::size_t k = 0; k < done * radix; ++k) {
        const auto* from = &values[k % done * rest * radix];
        std::copy_n(from, rest, &next[k * rest]);
        for (std::size_t term = 1; term < radix; ++term) {
          const auto root = roots_[k * term * rest % size_];
          for (std::size_t i = 0; i < rest; ++i) {
            next[k * rest + i] += root * from[term * rest + i];
          }
        }
      }
      values.swap(next);
      done *= radix;
    }
  }

  void convolve(Values& values) const {
    for (std::size_t k = 0; k < chirp_.size(); ++k) {
      values[k] *= chirp_[k];
    }
    forward(values);
    for (std::size_t k = 0; k < size_; ++k) {
      values[k] = std::conj(values[k] * spectrum_[k]);
    }
    forward(values);
    for (std::size_t k = 0; k < chirp_.size(); ++k) {
      values[k] = std::conj(values[k]) * chirp_[k];
    }
  }

  std::size_t size_;
  Values roots_;
  Values chirp_;
  Values spectrum_;
};

}  // namespace

std::shared_ptr<const FftEngine> plan_fft_cpu(const FftShape& shape) {
  if (shape.type == ElementType::f32) {
    return std::make_shared<PlainFft<float>>(shape);
  }
  return std::make_shared<PlainFft<double>>(shape);
}

}  // namespace peakline::detail
