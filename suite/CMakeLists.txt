include_directories(.)

peakline_add_module(suite ${PEAKLINE_MODULE_FOLDER}
  reduce.cpp
  scan.cpp
  sizes.cpp
  suite.cpp
  peaks/bandwidth/bandwidth.cpp
  peaks/bandwidth/cpu.cpp
  peaks/bandwidth/opencl.cpp
  peaks/fma/cpu.cpp
  peaks/fma/fma.cpp
  peaks/fma/opencl.cpp
  peaks/launch/launch.cpp
  rays/axes.cpp
  rays/boundary.cpp
  rays/brute_force.cpp
  rays/build.cpp
  rays/closest.cpp
  rays/contains.cpp
  rays/fire.cpp
  rays/models.cpp
  rays/sample.cpp
  rays/sources.cpp
  rays/tokamak.cpp
  rays/track.cpp)
target_link_libraries(suite_module PRIVATE fmt::fmt peakline_highway)
foreach(peak IN ITEMS bandwidth fma launch)
  peakline_embed(suite_module ${peak}_source peaks/${peak}/${peak}.cl)
  if(PEAKLINE_HAS_CUDA)
    target_sources(suite_module PRIVATE peaks/${peak}/cuda.cu)
  endif()
endforeach()
if(PEAKLINE_HAS_CUDA)
  target_compile_definitions(suite_module PRIVATE PEAKLINE_HAS_CUDA)
endif()

add_subdirectory(peers)

file(GLOB parts CONFIGURE_DEPENDS *.part.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()
