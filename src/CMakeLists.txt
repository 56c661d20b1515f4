configure_file(runtime/build.hpp.in ${PROJECT_BINARY_DIR}/generated/runtime/build.hpp @ONLY)

# What the project's own code may include beyond the public headers.
add_library(peakline_internal INTERFACE)
target_include_directories(peakline_internal INTERFACE . ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(peakline_internal INTERFACE fmt::fmt)

# The runtime and the kernels.
add_library(peakline SHARED
  support/csv_reader.cpp
  support/files.cpp
  support/lines.cpp
  support/local_number.cpp
  support/text.cpp
  support/units.cpp
  runtime/arguments.cpp
  runtime/device.cpp
  runtime/device_id.cpp
  runtime/machine.cpp
  runtime/memory.cpp
  runtime/nvidia.cpp
  runtime/stream.cpp
  runtime/cpu/control_group.cpp
  runtime/cpu/device.cpp
  runtime/cpu/host_memory.cpp
  runtime/cpu/stream.cpp
  runtime/cpu/threads.cpp
  runtime/cpu/topology.cpp
  runtime/cpu/vector_unit.cpp
  runtime/opencl/api.cpp
  runtime/opencl/device.cpp
  runtime/opencl/discovery.cpp
  runtime/opencl/kernel.cpp
  runtime/opencl/stream.cpp
  kernels/opencl/tile.cpp)
add_library(peakline::peakline ALIAS peakline)
target_compile_features(peakline PUBLIC cxx_std_20)
target_include_directories(peakline PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(peakline PRIVATE peakline_internal peakline_highway peakline_opencl
                      OpenMP::OpenMP_CXX PkgConfig::hwloc ${CMAKE_DL_LIBS})
if(PEAKLINE_HAS_CUDA)
  target_sources(peakline PRIVATE runtime/cuda/device.cpp runtime/cuda/stream.cpp)
  target_link_libraries(peakline PRIVATE CUDA::cudart_static)
endif()

foreach(family IN ITEMS reduce scan)
  set(folder kernels/${family})
  target_sources(peakline PRIVATE ${folder}/${family}.cpp ${folder}/cpu.cpp ${folder}/opencl.cpp)
  peakline_embed(peakline ${family}_source kernels/opencl/tile.cl kernels/opencl/group_${family}.cl
                 ${folder}/${family}.cl)
  if(PEAKLINE_HAS_CUDA)
    target_sources(peakline PRIVATE ${folder}/cuda.cu)
  endif()
endforeach()

include(geometry/model/sources.cmake)
include(geometry/queries/sources.cmake)

# Results, and the harness that makes them. Modules link it.
add_library(peakline_harness SHARED
  results/record.cpp
  results/repeats.cpp
  results/statistics.cpp
  results/formats/csv.cpp
  results/formats/json.cpp
  harness/axis.cpp
  harness/axis_syntax.cpp
  harness/axis_values.cpp
  harness/case.cpp
  harness/catalog.cpp
  harness/check.cpp
  harness/device_run.cpp
  harness/interrupt.cpp
  harness/limits.cpp
  harness/measure.cpp
  harness/modules.cpp
  harness/provenance.cpp
  harness/registry.cpp
  harness/sampler.cpp
  harness/sampling.cpp
  harness/selection.cpp
  harness/staging.cpp
  harness/timers/cpu.cpp
  harness/timers/opencl.cpp
  harness/timers/opencl_gate.cpp
  harness/timers/throttle.cpp
  harness/timers/timer.cpp
  harness/workers/messages.cpp
  harness/workers/process.cpp
  harness/workers/supervisor.cpp
  harness/workers/worker.cpp)
add_library(peakline::harness ALIAS peakline_harness)
target_link_libraries(peakline_harness PUBLIC peakline PRIVATE peakline_internal peakline_opencl
                      nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
peakline_embed(peakline_harness timer_source harness/timers/timer.cl)
if(PEAKLINE_HAS_CUDA)
  target_sources(peakline_harness PRIVATE harness/timers/cuda.cu)
endif()

add_library(peakline_report STATIC
  report/markdown.cpp
  report/summary.cpp
  report/table.cpp
  report/terminal.cpp)
target_link_libraries(peakline_report PUBLIC peakline_harness peakline_internal)

add_executable(peakline_cli
  cli/console.cpp
  cli/devices.cpp
  cli/list.cpp
  cli/main.cpp
  cli/model.cpp
  cli/output_file.cpp
  cli/outputs.cpp
  cli/ray_file.cpp
  cli/render.cpp
  cli/run.cpp
  cli/trace.cpp)
set_target_properties(peakline_cli PROPERTIES OUTPUT_NAME peakline)
target_link_libraries(peakline_cli PRIVATE peakline_report CLI11::CLI11 nlohmann_json::nlohmann_json)
include(geometry/render/sources.cmake)

file(GLOB parts CONFIGURE_DEPENDS *.part.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()
