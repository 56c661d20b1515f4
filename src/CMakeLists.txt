configure_file(runtime/build.hpp.in ${PROJECT_BINARY_DIR}/generated/runtime/build.hpp @ONLY)

# What the project's own code may include beyond the public headers.
add_library(peakline_internal INTERFACE)
target_include_directories(peakline_internal INTERFACE . ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(peakline_internal INTERFACE fmt::fmt)

# The runtime, the kernels and the geometry.
add_library(peakline SHARED)
add_library(peakline::peakline ALIAS peakline)
target_compile_features(peakline PUBLIC cxx_std_20)
target_include_directories(peakline PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(peakline PRIVATE peakline_internal peakline_highway peakline_opencl
                      OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
# A third less GPU code in a bundle. Every driver that runs CUDA 13 can unpack it.
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  target_compile_options(peakline PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--compress-mode=size>)
endif()
if(PEAKLINE_SANITIZE MATCHES undefined)
  target_compile_options(peakline PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fsanitize=alignment>)
endif()

# Results, and the harness that makes them. Modules link it.
add_library(peakline_harness SHARED)
add_library(peakline::harness ALIAS peakline_harness)
target_link_libraries(peakline_harness PUBLIC peakline PRIVATE peakline_internal peakline_opencl
                      nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})

add_library(peakline_report STATIC)
target_link_libraries(peakline_report PUBLIC peakline_harness peakline_internal
                      PRIVATE nlohmann_json::nlohmann_json)

# The command line, which `peakline` shares with users' benchmark programs.
add_library(peakline_commands SHARED)
target_link_libraries(peakline_commands PRIVATE peakline_report CLI11::CLI11
                      nlohmann_json::nlohmann_json)

add_executable(peakline_cli cli/main.cpp)
set_target_properties(peakline_cli PROPERTIES OUTPUT_NAME peakline)
# The linker of conda-forge finds only the libraries that are named.
target_link_libraries(peakline_cli PRIVATE peakline_commands peakline_harness)

# The `main` of a program that defines peakline_register.
add_library(peakline_main STATIC cli/benchmark_main.cpp)
add_library(peakline::main ALIAS peakline_main)
target_link_libraries(peakline_main PUBLIC peakline_harness PRIVATE peakline_commands)

foreach(folder IN ITEMS support runtime tuning kernels geometry/model geometry/queries geometry/render
                        geometry/vulkan results harness cluster report cli)
  include(${folder}/sources.cmake)
endforeach()

peakline_unite(peakline geometry/model kernels kernels/fft kernels/lu kernels/md5 runtime)
peakline_unite(peakline_read_h5m geometry/model)
peakline_unite(peakline_harness harness results)
peakline_unite(peakline_report report)
peakline_unite(peakline_commands)
