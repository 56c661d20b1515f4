target_sources(suite_module PRIVATE
  alloc/alloc.cpp
  alloc/replay.cpp
  alloc/trace.cpp
  ladder/cpu.cpp
  ladder/ladder.cpp)
if(PEAKLINE_HAS_CUDA)
  target_sources(suite_module PRIVATE ladder/scan.cu ladder/scatter.cu)
endif()
