#include "lu/lu.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <functional>
#include <sstream>
#include <string>
#include <thread>
#include <type_traits>

#include "peers/openblas/library.hpp"
#include "peers/peer.hpp"

namespace peakline::suite::openblas {
namespace {

template <class T>
class Getrf {
 public:
  explicit Getrf(Lu<T>& job)
      : job_(&job),
        getrf_(library().function<Function>(std::is_same_v<T, double> ? "dgetrf_" : "sgetrf_")),
        set_threads_(library().function<void(int)>("openblas_set_num_threads")) {}

  /// One matrix after another, each on `threads` of OpenBLAS's own.
  void in_turn(unsigned threads) const {
    set_threads_(static_cast<int>(threads));
    factor(0, job_->shape.batch);
  }

  /// Each of `threads` takes runs of whole matrices as it becomes free.
  void spread(unsigned threads) const {
    set_threads_(1);
    const std::size_t batch = job_->shape.batch;
    const std::size_t run = std::max<std::size_t>(batch / threads / 16, 1);
    std::atomic<std::size_t> next = 0;
    cpu::parallel_for(threads, [&](std::size_t, std::size_t) {
      for (std::size_t first = next.fetch_add(run); first < batch; first = next.fetch_add(run)) {
        factor(first, std::min(first + run, batch));
      }
    });
  }

 private:
  using Function = void(const int*, const int*, T*, const int*, int*, int*);

  void factor(std::size_t first, std::size_t last) const {
    const std::size_t n = job_->shape.n;
    const auto order = static_cast<int>(n);
    T* const matrices = job_->matrices.data();
    int* const pivots = job_->pivots.data();
    int* const info = job_->info.data();
    for (std::size_t matrix = first; matrix < last; ++matrix) {
      getrf_(&order, &order, matrices + matrix * n * n, &order, pivots + matrix * n, info + matrix);
    }
  }

  Lu<T>* job_;
  Function* getrf_;
  void (*set_threads_)(int);
};

/// The second word of "OpenBLAS 0.3.26 DYNAMIC_ARCH ...".
std::string loaded_version() {
  std::istringstream words(library().function<const char*()>("openblas_get_config")());
  std::string word;
  words >> word >> word;
  return word;
}

template <class T>
auto prepare(Lu<T>& job, Case& setup) {
  const Getrf<T> getrf(job);
  const std::string core = core_name(library());
  setup.counter("library_version", loaded_version() + ", " + core + " kernels");
  setup.counter("core", core);
  if (better_core(core) != nullptr) {
    setup.remark("OpenBLAS runs its slower " + core + " kernels; is OPENBLAS_CORETYPE set?");
  }

  std::function<void(Stream&)> best;
  double best_seconds = HUGE_VAL;
  // Halves the threads until that is clearly slower.
  const auto try_thread_counts = [&](const char* name, void (Getrf<T>::*method)(unsigned) const) {
    for (unsigned threads = cpu::thread_count(); threads > 0; threads /= 2) {
      const auto call = [=](Stream&) { (getrf.*method)(threads); };
      const double seconds = setup.time([&](Stream& stream) {
        // On one thread: ours would go on spinning where OpenBLAS's are about to run.
        std::copy_n(job.original.data(), job.original.size(), job.matrices.data());
        call(stream);
      });
      if (seconds < best_seconds) {
        best = call;
        best_seconds = seconds;
        setup.counter("method", name);
        setup.counter("threads", std::int64_t{threads});
      } else if (seconds > 1.25 * best_seconds) {
        break;
      }
    }
  };
  if (job.shape.batch > 1) {
    try_thread_counts("spread", &Getrf<T>::spread);
  }
  if (job.shape.batch < 4 * std::size_t{cpu::thread_count()}) {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));  // until our threads sleep
    try_thread_counts("in_turn", &Getrf<T>::in_turn);
  }
  return best;
}

}  // namespace
}  // namespace peakline::suite::openblas

void peakline_register(peakline::Registry& registry) {
  namespace suite = peakline::suite;
  registry.prepare<suite::Lu>(
      suite::peer("openblas", peakline::Backend::cpu, "not loaded"), suite::LuTypes{},
      [](auto& job, peakline::Case& setup) { return suite::openblas::prepare(job, setup); });
}
