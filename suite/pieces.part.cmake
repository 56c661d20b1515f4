target_sources(suite_module PRIVATE pieces/pieces.cpp)
if(PEAKLINE_HAS_CUDA)
  target_sources(suite_module PRIVATE is_heap_wide.cu pieces/cuda.cu)
endif()
