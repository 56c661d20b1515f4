cmake_minimum_required(VERSION 3.25)
project(peakline VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "How close to the device's limit does this code run, and is anything faster?")

set(PEAKLINE_CUDA AUTO CACHE STRING "Build the CUDA back end: AUTO (if nvcc is found), ON or OFF")
option(PEAKLINE_TESTS "Build the tests and the examples" OFF)
option(PEAKLINE_WERROR "Treat compiler warnings as errors" $ENV{PEAKLINE_WERROR})
option(PEAKLINE_UNITY "Compile each folder's sources as one unit" ON)
option(PEAKLINE_FEW_PEER_TYPES "Compile the slow peers for one or two types only"
       $ENV{PEAKLINE_FEW_PEER_TYPES})
set(PEAKLINE_SANITIZE "" CACHE STRING "Sanitizers for host code, such as address,undefined")

include(cmake/Compilers.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/Unity.cmake)

add_subdirectory(src)
add_subdirectory(suite)
if(PEAKLINE_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()

include(cmake/Bundle.cmake)
