#pragma once

#include "peers/nvidia_library.hpp"

namespace peakline::suite {

void register_cublas_lu(Registry& registry);
void register_cusolver_lu(Registry& registry);

}  // namespace peakline::suite
