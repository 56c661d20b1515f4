#include <fftw3.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <peakline/detail/shared_library.hpp>

#include "fft/fft.hpp"
#include "peers/peer.hpp"

namespace peakline::suite {
namespace {

/// FFTW then settles for a plan that it has not measured. Three plans fit the default timeout.
constexpr std::chrono::seconds longest_planning{35};

/// Each precision is a library of its own, whose functions differ only in their prefix and in what
/// their pointers point at.
template <class T>
class Fftw {
 public:
  using Element = std::complex<T>;
  using Plan = std::shared_ptr<void>;

  static const Fftw& loaded() {
    static const Fftw fftw;
    return fftw;
  }

  [[nodiscard]] std::string version() const { return function<const char>("version"); }

  /// Overwrites both arrays.
  [[nodiscard]] Plan measure(const Fft<T>& job, std::size_t batch, unsigned threads, Element* input,
                             Element* output) const {
    using Planner = void*(int, const fftw_iodim64*, int, const fftw_iodim64*, Element*, Element*,
                          int, unsigned);
    const auto length = static_cast<std::ptrdiff_t>(job.length);
    const fftw_iodim64 transform{length, 1, 1};
    const fftw_iodim64 repeats{static_cast<std::ptrdiff_t>(batch), length, length};
    function<void(int)>("plan_with_nthreads")(static_cast<int>(threads));
    void* plan = function<Planner>("plan_guru64_dft")(
        1, &transform, 1, &repeats, input, output,
        job.direction == FftDirection::forward ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_MEASURE);
    if (plan == nullptr) {
      throw Unsupported("FFTW made no plan");
    }
    return {plan, function<void(void*)>("destroy_plan")};
  }

  void execute(const Plan& plan, const Fft<T>& job, std::size_t first_transform) const {
    const std::size_t offset = first_transform * job.length;
    execute_(plan.get(), job.input.data() + offset, job.output.data() + offset);
  }

 private:
  static constexpr bool is_single = std::is_same_v<T, float>;

  // The OpenMP build uses the same threads as everything else here.
  Fftw()
      : library_("FFTW", {is_single ? "libfftw3f_omp.so.3" : "libfftw3_omp.so.3",
                          is_single ? "libfftw3f_threads.so.3" : "libfftw3_threads.so.3"}),
        execute_(function<void(void*, const Element*, Element*)>("execute_dft")) {
    if (function<int()>("init_threads")() == 0) {
      throw Unsupported("FFTW could not start its threads");
    }
    function<void(double)>("set_timelimit")(static_cast<double>(longest_planning.count()));
  }

  template <class Function>
  [[nodiscard]] Function* function(const std::string& name) const {
    return library_.function<Function>(((is_single ? "fftwf_" : "fftw_") + name).c_str());
  }

  detail::SharedLibrary library_;
  void (*execute_)(void*, const Element*, Element*);
};

template <class T>
auto measured_plan(const Fft<T>& job, Case& setup, std::size_t batch, unsigned threads) {
  const Buffer<std::complex<T>> spare(setup.stream().device(),
                                      job.is_in_place ? 0 : batch * job.length);
  const auto start = std::chrono::steady_clock::now();
  auto plan = Fftw<T>::loaded().measure(
      job, batch, threads, job.is_in_place ? job.output.data() : spare.data(), job.output.data());
  if (std::chrono::steady_clock::now() - start >= longest_planning) {
    setup.remark("planning ran out of time");
  }
  return plan;
}

/// One plan for the whole batch, on FFTW's threads.
template <class T>
detail::TimedCall with_fftws_threads(const Fft<T>& job, Case& setup) {
  return [&job, plan = measured_plan(job, setup, job.batch, cpu::thread_count())](Stream&) {
    Fftw<T>::loaded().execute(plan, job, 0);
  };
}

/// A serial plan for a slice of the batch, which is quick to measure, run by every thread.
template <class T>
detail::TimedCall in_slices(const Fft<T>& job, Case& setup) {
  constexpr std::size_t slice_points = 4096;
  // Every slice must be aligned to 16 bytes, as the one that was measured is.
  const std::size_t slice =
      std::max<std::size_t>(slice_points / job.length / 2 * 2, 1 + job.length % 2);
  const std::size_t slices = job.batch / slice;
  const std::size_t rest = job.batch % slice;
  const auto plan = slices == 0 ? nullptr : measured_plan(job, setup, slice, 1);
  const auto rest_plan = rest == 0 ? nullptr : measured_plan(job, setup, rest, 1);
  return [=, &job](Stream&) {
    cpu::parallel_for(slices + (rest == 0 ? 0 : 1), [&](std::size_t first, std::size_t last) {
      for (std::size_t index = first; index < last; ++index) {
        Fftw<T>::loaded().execute(index < slices ? plan : rest_plan, job, index * slice);
      }
    });
  };
}

template <class T>
detail::TimedCall prepare_fftw(Fft<T>& job, Case& setup) {
  setup.counter("library", Fftw<T>::loaded().version());
  const auto chosen = [&](const char* method, detail::TimedCall call) {
    setup.counter("method", method);
    return call;
  };
  if (job.batch < 2 * std::size_t{cpu::thread_count()}) {
    return chosen("threads", with_fftws_threads(job, setup));
  }
  const detail::TimedCall sliced = in_slices(job, setup);
  // Measuring a whole batch takes seconds.
  if (setup.effort() == Effort::full) {
    const detail::TimedCall whole = with_fftws_threads(job, setup);
    if (setup.time(whole) < setup.time(sliced)) {
      return chosen("threads", whole);
    }
  }
  return chosen("slices", sliced);
}

}  // namespace
}  // namespace peakline::suite

void peakline_register(peakline::Registry& registry) {
  namespace suite = peakline::suite;
  registry.prepare<suite::Fft>(
      suite::peer("fftw", peakline::Backend::cpu, PEAKLINE_FFTW_VERSION), suite::FftTypes{},
      [](auto& job, peakline::Case& setup) { return suite::prepare_fftw(job, setup); });
}
