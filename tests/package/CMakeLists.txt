# A user's project, which .ci/check-cmake builds outside the checkout in both ways.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)
enable_testing()

if(REPOSITORY)
  include(FetchContent)
  # The folders are named only to let the compiler cache serve this build.
  FetchContent_Declare(peakline GIT_REPOSITORY ${REPOSITORY} GIT_TAG main
                       SOURCE_DIR ${FETCHED} BINARY_DIR ${FETCHED}/build PATCH_COMMAND mkdir -p build)
  FetchContent_MakeAvailable(peakline)
else()
  find_package(peakline 0.1 REQUIRED)
endif()
if(CMAKE_BUILD_TYPE OR CMAKE_CXX_FLAGS OR CMAKE_CXX_STANDARD OR CMAKE_CXX_COMPILER_LAUNCHER)
  message(FATAL_ERROR "Peakline changed this project's settings")
endif()

add_executable(sums sums.cpp)
target_link_libraries(sums PRIVATE peakline::peakline)

set(examples ${CMAKE_CURRENT_SOURCE_DIR}/../../examples)
add_library(saxpy_code OBJECT EXCLUDE_FROM_ALL ${examples}/saxpy.cpp)
set_target_properties(saxpy_code PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(saxpy_code PUBLIC peakline::harness)

add_library(saxpy_module MODULE EXCLUDE_FROM_ALL)
target_link_libraries(saxpy_module PRIVATE saxpy_code)

add_executable(saxpy EXCLUDE_FROM_ALL)
target_link_libraries(saxpy PRIVATE saxpy_code peakline::main)

if(CMAKE_CUDA_COMPILER AND NOT REPOSITORY)
  enable_language(CUDA)
  add_executable(own_kernel own_kernel.cu)
  target_link_libraries(own_kernel PRIVATE peakline::peakline)
endif()
