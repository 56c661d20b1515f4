peakline_add_module(saxpy examples saxpy.cpp)
add_executable(saxpy saxpy.cpp)
target_link_libraries(saxpy PRIVATE peakline::main)

if(PEAKLINE_HAS_CUDA)
  add_executable(random_walk random_walk.cu)
  target_link_libraries(random_walk PRIVATE peakline::peakline)

  add_executable(moving_average moving_average.cu)
  target_link_libraries(moving_average PRIVATE peakline::peakline)
  target_compile_options(moving_average PRIVATE --extended-lambda)
endif()
