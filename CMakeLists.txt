cmake_minimum_required(VERSION 3.25)
project(peakline VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "How close to the device's limit does this code run, and is anything faster?")

set(PEAKLINE_CUDA AUTO CACHE STRING "Build the CUDA back end: AUTO (if nvcc is found), ON or OFF")
set(PEAKLINE_VULKAN AUTO CACHE STRING
    "Build the Vulkan back end: AUTO (if its headers and glslang are found), ON or OFF")
option(PEAKLINE_INSTALL "Build and install the program and the suite" ${PROJECT_IS_TOP_LEVEL})
option(PEAKLINE_PEERS "Build the peers: CUB, Embree and the rest" ${PROJECT_IS_TOP_LEVEL})
option(PEAKLINE_PYTHON "Build the Python package's extension" OFF)
option(PEAKLINE_MPI "Let ranks talk through MPI, if it is found" ${PROJECT_IS_TOP_LEVEL})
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
include(cmake/Vulkan.cmake)

# A project that includes this one gets only what it links.
if(NOT PEAKLINE_INSTALL AND NOT PROJECT_IS_TOP_LEVEL)
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

add_subdirectory(src)
add_subdirectory(suite)
include(cmake/Interface.cmake)

if(PEAKLINE_PYTHON)
  add_subdirectory(python)
endif()
if(PEAKLINE_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()

if(PEAKLINE_INSTALL)
  include(cmake/Install.cmake)
endif()
if(PEAKLINE_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/Bundle.cmake)
  include(cmake/Packages.cmake)
endif()
