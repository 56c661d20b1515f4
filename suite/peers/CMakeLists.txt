function(peakline_add_peer name)
  peakline_add_module(${name} ${PEAKLINE_MODULE_FOLDER} ${ARGN})
endfunction()

peakline_add_peer(memcpy memcpy.cpp)

peakline_add_peer(std std/module.cpp std/serial.cpp)
find_package(TBB QUIET)
if(TBB_FOUND)
  peakline_add_peer(std_par std/module.cpp std/parallel.cpp)
  target_link_libraries(std_par_module PRIVATE TBB::tbb)
  # Without this the unsequenced policy's loops are not vectorised.
  target_compile_options(std_par_module PRIVATE -fopenmp-simd)
else()
  peakline_missing_module(std_par "oneTBB (libtbb-dev) was not found when this program was built")
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_source_files_properties(std/serial.cpp std/parallel.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

if(PEAKLINE_HAS_CUDA)
  peakline_add_peer(cub cub/cub.cu)
  peakline_add_peer(thrust thrust/thrust.cu)
endif()
