if(PEAKLINE_HAS_CUDA)
  target_sources(peakline PRIVATE kernels/cuda/launch.cpp)
endif()
