# Copy this folder anywhere, and build it against an installed Peakline:
#   cmake -S examples -B examples-build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build examples-build
cmake_minimum_required(VERSION 3.25)

if(NOT TARGET peakline::main)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type")
  project(peakline_examples LANGUAGES CXX)
  find_package(peakline 0.1 REQUIRED)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "Its PTX runs on any later GPU too")
    enable_language(CUDA)
  endif()
else() # in Peakline's own build, whose warnings are stricter than most
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-conversion>)
endif()

# A benchmark is a program of its own...
add_executable(saxpy saxpy.cpp)
target_link_libraries(saxpy PRIVATE peakline::main)

add_executable(saxpy_opencl saxpy_opencl.cpp)
target_link_libraries(saxpy_opencl PRIVATE peakline::main)

# ...or, from the same source, a module for `peakline run --load`.
add_library(saxpy_module MODULE saxpy.cpp)
target_link_libraries(saxpy_module PRIVATE peakline::harness)
set_target_properties(saxpy_module PROPERTIES PREFIX "" OUTPUT_NAME saxpy
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

if(CMAKE_CUDA_COMPILER_LOADED)
  add_executable(saxpy_cuda saxpy_cuda.cu)
  target_link_libraries(saxpy_cuda PRIVATE peakline::main)

  # These two use only the library.
  add_executable(random_walk random_walk.cu)
  target_link_libraries(random_walk PRIVATE peakline::peakline)

  add_executable(moving_average moving_average.cu)
  target_link_libraries(moving_average PRIVATE peakline::peakline)
  target_compile_options(moving_average PRIVATE --extended-lambda)
endif()
