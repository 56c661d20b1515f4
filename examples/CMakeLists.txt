peakline_add_module(saxpy examples saxpy.cpp)

if(PEAKLINE_HAS_CUDA)
  add_executable(random_walk random_walk.cu)
  target_link_libraries(random_walk PRIVATE peakline::peakline)
endif()
