#pragma once

// Loads OpenBLAS so that it is at its best, and leaves the other benchmarks alone.

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <peakline/cpu.hpp>
#include <peakline/detail/shared_library.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace peakline::suite::openblas {

/// Sets a variable while it lives, unless the user has set it.
class DefaultVariable {
 public:
  DefaultVariable(const char* name, const std::string& value)
      : name_(name), is_ours_(std::getenv(name) == nullptr) {
    setenv(name, value.c_str(), 0);
  }
  DefaultVariable(const DefaultVariable&) = delete;
  DefaultVariable& operator=(const DefaultVariable&) = delete;
  ~DefaultVariable() {
    if (is_ours_) {
      unsetenv(name_);
    }
  }

 private:
  const char* name_;
  bool is_ours_;
};

/// The name of the kernels in use, such as "Zen".
[[nodiscard]] inline std::string core_name(const detail::SharedLibrary& library) {
  return library.function<const char*()>("openblas_get_corename")();
}

/// On a CPU that is newer than itself, OpenBLAS falls back to kernels with narrower vectors, down
/// to SSE3's. Null if `chosen` suits this CPU.
[[nodiscard]] inline const char* better_core([[maybe_unused]] std::string_view chosen) {
#ifdef __x86_64__
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, chosen) != 0;
  };
  const bool lacks_avx2 = is_among({"Prescott", "Barcelona", "Nehalem", "Sandybridge"});
  if (__builtin_cpu_supports("avx512vl") && (lacks_avx2 || is_among({"Haswell", "Zen"}))) {
    return "SkylakeX";
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && lacks_avx2) {
    return "Haswell";
  }
#endif
  return nullptr;
}

/// Gives its threads the CPUs that ours have. Left free, two of them can stay on one CPU.
inline void place_threads(const detail::SharedLibrary& library) {
  const unsigned threads = cpu::thread_count();
  library.function<void(int)>("openblas_set_num_threads")(static_cast<int>(threads));
  auto* const place =
      library.function_if_any<int(int, std::size_t, cpu_set_t*)>("openblas_setaffinity");
  std::vector<cpu_set_t> places(threads);
  cpu::parallel_for(threads, [&](std::size_t thread, std::size_t /*last*/) {
    sched_getaffinity(0, sizeof(cpu_set_t), &places[thread]);
  });
  // The calling thread is our first, and OpenBLAS's last.
  for (unsigned thread = 1; place != nullptr && thread < threads; ++thread) {
    place(static_cast<int>(thread - 1), sizeof(cpu_set_t), &places[thread]);
  }
}

/// Throws Unsupported if the system has none.
[[nodiscard]] inline const detail::SharedLibrary& library() {
  static const detail::SharedLibrary loaded = [] {
    const DefaultVariable threads("OPENBLAS_NUM_THREADS", std::to_string(cpu::thread_count()));
    // Idle threads spin for 2^24 cycles. The usual 2^28 would run into the next sample.
    const DefaultVariable spin("OPENBLAS_THREAD_TIMEOUT", "24");
    const detail::SharedLibrary blas("OpenBLAS", {"libopenblas.so.0", "libopenblas.so"});
    auto* const forget_core = blas.function_if_any<void()>("gotoblas_dynamic_quit");
    if (const char* core = better_core(core_name(blas));
        core != nullptr && forget_core != nullptr) {
      const DefaultVariable choice("OPENBLAS_CORETYPE", core);
      forget_core();
      blas.function<void()>("gotoblas_dynamic_init")();
    }
    place_threads(blas);
    return blas;
  }();
  return loaded;
}

}  // namespace peakline::suite::openblas
