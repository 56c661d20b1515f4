peakline_add_peer(vqsort vqsort.cpp)
target_link_libraries(vqsort_module PRIVATE hwy::hwy hwy::hwy_contrib)

peakline_add_peer(std_sort std/module.cpp std/sort_serial.cpp)
if(TBB_FOUND)
  peakline_add_peer(std_par_sort std/module.cpp std/sort_parallel.cpp)
  target_link_libraries(std_par_sort_module PRIVATE TBB::tbb)
  target_compile_options(std_par_sort_module PRIVATE -fopenmp-simd)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_source_files_properties(std/sort_serial.cpp std/sort_parallel.cpp
                              PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

if(PEAKLINE_HAS_CUDA)
  peakline_add_peer(cub_sort32 cub/sort32.cu)
  peakline_add_peer(cub_sort64 cub/sort64.cu)
  peakline_add_peer(thrust_sort thrust/sort.cu)
endif()

# It applies to every peer of this folder. nvcc searches -I folders before its own copy.
set(PEAKLINE_CCCL "" CACHE PATH "A prefix with a CCCL for the peers, in place of the toolkit's")
if(PEAKLINE_HAS_CUDA AND PEAKLINE_CCCL)
  file(GLOB cub_version ${PEAKLINE_CCCL}/include/cccl/cub/version.cuh
                        ${PEAKLINE_CCCL}/include/cub/version.cuh)
  if(NOT cub_version)
    message(FATAL_ERROR "PEAKLINE_CCCL: ${PEAKLINE_CCCL} has no include/cccl/cub or include/cub")
  endif()
  list(GET cub_version 0 cub_version)
  cmake_path(GET cub_version PARENT_PATH cub_folder)
  cmake_path(GET cub_folder PARENT_PATH cccl_folder)
  include_directories(BEFORE ${cccl_folder})
endif()
