#include "peers/std/module.hpp"

// On x86-64 the algorithms are compiled for AVX2, as their users would compile them. This file is
// not, so it can refuse an older CPU.
void peakline_register(peakline::Registry& registry) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2")) {
    throw peakline::Unsupported("it is compiled for AVX2, which this CPU lacks");
  }
#endif
  peakline::suite::register_standard_peer(registry);
}
