// Transforms that are slightly wrong, which the benchmark's check must notice.

#include <algorithm>

#include "fft/fft.hpp"

void peakline_register(peakline::Registry& registry) {
  using Job = peakline::suite::Fft<float>;
  using Element = std::complex<float>;
  const auto spoils = [&](const char* name, void (*spoil)(Element* last, std::size_t length)) {
    registry.implement<Job>(
        {.name = name, .backend = peakline::Backend::cpu, .role = peakline::Role::peer},
        [=](Job& job, peakline::Stream& stream) {
          const peakline::FftPlan<float> plan(stream.device(), job.length);
          fft(stream, plan, job.input, job.output, job.direction);
          spoil(job.output.data() + (job.batch - 1) * job.length, job.length);
        });
  };
  spoils("is_coarse", [](Element* last, std::size_t length) {
    std::for_each_n(last, length, [](Element& bin) { bin *= 1.0001F; });
  });
  spoils("loses_a_bin", [](Element* last, std::size_t length) { last[length - 1] = 0; });
  spoils("repeats_a_transform",
         [](Element* last, std::size_t length) { std::copy_n(last - length, length, last); });
  spoils("turns_the_other_way",
         [](Element* last, std::size_t length) { std::reverse(last + 1, last + length); });
}
