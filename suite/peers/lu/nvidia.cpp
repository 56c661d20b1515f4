#include "peers/lu/nvidia.hpp"

void peakline_register(peakline::Registry& registry) {
  peakline::suite::register_cusolver_lu(registry);
  peakline::suite::register_cublas_lu(registry);
}
