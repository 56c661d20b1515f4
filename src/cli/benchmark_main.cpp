#include <peakline/benchmark/module.hpp>

#include "program.hpp"

int main(int argc, char** argv) {
  return peakline::detail::benchmark_main(argc, argv, peakline_register, peakline_module_interface);
}
