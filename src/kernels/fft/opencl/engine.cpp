#include <algorithm>
#include <peakline/buffer.hpp>
#include <peakline/copy.hpp>
#include <peakline/detail/tuned.hpp>
#include <peakline/opencl.hpp>

#include "kernels/fft/fft.hpp"
#include "kernels/fft/maths.hpp"
#include "kernels/fft/opencl/stages.hpp"
#include "runtime/opencl/stream.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace {

/// The kernels index with 32 bits.
constexpr std::size_t most_points_a_launch = std::size_t{1} << 30U;

/// A larger batch goes through its scratch memory in slices.
constexpr unsigned largest_slice_mib = 256;

GroupLimits group_limits(const Stream& stream) {
  auto* const device =
      query_cl<cl_device_id>(clGetCommandQueueInfo, static_cast<cl_command_queue>(stream.native()),
                             cl_command_queue_info{CL_QUEUE_DEVICE});
  return {
      query_cl<std::size_t>(clGetDeviceInfo, device, cl_device_info{CL_DEVICE_MAX_WORK_GROUP_SIZE}),
      query_cl<cl_ulong>(clGetDeviceInfo, device, cl_device_info{CL_DEVICE_LOCAL_MEM_SIZE})};
}

template <class T>
class OpenClFft final : public FftEngine {
 public:
  explicit OpenClFft(const FftShape& planned) : FftEngine(planned) {
    Stream stream(planned.device);
    const auto uploaded = [&](const std::vector<Element>& values) {
      Buffer<Element> buffer(planned.device, values.size());
      peakline::upload(stream, values, buffer);
      return buffer;
    };
    for (const FftStage& stage :
         fft_stages(planned.length, sizeof(Element), group_limits(stream))) {
      launches_.push_back({stage, opencl::Kernel(planned.device, source_of(stage), "stage"),
                           uploaded(tables_of<T>(stage))});
    }
    if (is_padded()) {
      std::vector<Element> factors = chirp<T>(planned.length);
      const std::vector<Element> spectrum = chirp_spectrum<T>(planned.length, total());
      factors.insert(factors.end(), spectrum.begin(), spectrum.end());
      chirp_ = uploaded(factors);
    }
  }

  [[nodiscard]] std::size_t workspace_bytes(std::size_t batch) const override {
    return scratch_arrays() * slice_of(batch) * total() * sizeof(Element);
  }

  void run(Stream& stream, const FftCall& call) const override {
    const Span<Element> scratch =
        OpenClStream::of(stream).scratch<Element>(workspace_bytes(call.batch) / sizeof(Element));
    const std::size_t length = shape().length;
    const std::size_t slice = slice_of(call.batch, tuned_slice_mib(stream, call.batch));
    for (std::size_t first = 0; first < call.batch; first += slice) {
      const std::size_t count = std::min(slice, call.batch - first);
      run_slice(stream, count, call.direction,
                Span<const Element>(call.input).subspan(first * length, count * length),
                Span<Element>(call.output).subspan(first * length, count * length), scratch);
    }
  }

 private:
  using Element = std::complex<T>;

  struct Launch {
    FftStage stage;
    opencl::Kernel kernel;
    Buffer<Element> tables;
  };

  [[nodiscard]] std::size_t total() const { return launches_.front().stage.total; }
  [[nodiscard]] bool is_padded() const { return total() != shape().length; }

  [[nodiscard]] std::size_t scratch_arrays() const {
    if (launches_.size() == 1) {
      return 0;
    }
    return is_padded() ? 2 : 1;
  }

  /// A smaller slice takes more launches, and may stay in cache between them.
  [[nodiscard]] unsigned tuned_slice_mib(const Stream& stream, std::size_t batch) const {
    const Tuned tuned(stream, {"fft", sizeof(Element), shape().length, batch});
    return scratch_arrays() == 0 ? largest_slice_mib
                                 : tuned.pick("slice_mib", largest_slice_mib, {4, 16, 64, 256});
  }

  [[nodiscard]] std::size_t slice_of(std::size_t batch, std::size_t mib = largest_slice_mib) const {
    const std::size_t points =
        scratch_arrays() == 0 ? most_points_a_launch : (mib << 20U) / sizeof(Element);
    return std::clamp<std::size_t>(points / total(), 1, batch);
  }

  /// The stages write to each scratch array in turn, and the last to the output. A length that is
  /// not padded needs only one array, since its last stage can work in place.
  void run_slice(Stream& stream, std::size_t count, FftDirection direction,
                 Span<const Element> input, Span<Element> output, Span<Element> scratch) const {
    const int sign = direction == FftDirection::inverse ? -1 : 1;
    const std::size_t size = count * total();
    Span<const Element> from = input;
    for (std::size_t index = 0; index < launches_.size(); ++index) {
      const Launch& launch = launches_[index];
      const bool is_last = index + 1 == launches_.size();
      const bool writes_scratch = !is_last && index % 2 < scratch_arrays();
      const Span<Element> to = writes_scratch ? scratch.subspan(index % 2 * size, size) : output;
      const std::size_t columns = count * launch.stage.columns();
      launch.kernel.launch(
          stream, {divide_up(columns, launch.stage.width), launch.stage.group_size}, from, to,
          Span<const Element>(launch.tables), Span<const Element>(chirp_),
          static_cast<std::uint32_t>(columns), index == 0 ? sign : 1, is_last ? sign : 1);
      from = to;
    }
  }

  std::vector<Launch> launches_;
  Buffer<Element> chirp_;
};

}  // namespace

std::shared_ptr<const FftEngine> plan_fft_opencl(const FftShape& shape) {
  if (shape.type == ElementType::f32) {
    return std::make_shared<OpenClFft<float>>(shape);
  }
  return std::make_shared<OpenClFft<double>>(shape);
}

}  // namespace peakline::detail
