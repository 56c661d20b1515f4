find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

include_directories(. ${PROJECT_SOURCE_DIR}/suite)

foreach(module IN ITEMS alloc_faults faults fft_faults lu_faults mock_nvml outdated paced
                        peak_faults ray_faults sort_faults streaming_faults tunable)
  peakline_add_module(${module} test_modules modules/${module}.cpp)
endforeach()

foreach(module IN ITEMS julia_faults md5_faults)
  peakline_add_module(${module} test_modules modules/${module}.cpp)
  target_compile_options(${module}_module PRIVATE -O1)
endforeach()
target_link_libraries(julia_faults_module PRIVATE peakline_highway)

add_executable(store_benchmark results/store_benchmark.cpp)
target_link_libraries(store_benchmark PRIVATE peakline_harness peakline_internal)

add_executable(peakline_tests
  ../suite/lu/residual.cpp
  ../suite/rays/tokamak.cpp
  cli/alloc_ladder_test.cpp
  cli/exchange_test.cpp
  cli/faults_test.cpp
  cli/fft_suite_test.cpp
  cli/manual_test.cpp
  cli/md5_julia_suite_test.cpp
  cli/model_test.cpp
  cli/peaks_test.cpp
  cli/ray_suite_test.cpp
  cli/reference_test.cpp
  cli/render_test.cpp
  cli/sort_suite_test.cpp
  cli/streaming_suite_test.cpp
  cli/suite_test.cpp
  cli/trace_test.cpp
  cli/tracking_test.cpp
  cli/usage_test.cpp
  cluster/planning_test.cpp
  cluster/ranks_test.cpp
  cluster/verdicts_test.cpp
  fuzz/readers.cpp
  geometry/batch_test.cpp
  geometry/brute_force_test.cpp
  geometry/fast_paths_test.cpp
  geometry/fire_test.cpp
  geometry/h5m_test.cpp
  geometry/model_test.cpp
  geometry/points_test.cpp
  geometry/readers_test.cpp
  geometry/real_models_test.cpp
  geometry/real_queries_test.cpp
  geometry/track_test.cpp
  geometry/watertight_test.cpp
  geometry/wide_trees_test.cpp
  harness/measure_test.cpp
  harness/sampling_test.cpp
  harness/selection_test.cpp
  harness/timer_test.cpp
  kernels/arg_reduce_test.cpp
  kernels/compact_test.cpp
  kernels/fft_test.cpp
  kernels/heap_test.cpp
  kernels/md5_test.cpp
  kernels/narrow_test.cpp
  kernels/reduce_test.cpp
  kernels/scan_test.cpp
  kernels/sort_test.cpp
  kernels/streams_test.cpp
  kernels/top_k_test.cpp
  kernels/transform_reduce_test.cpp
  lu/lu_arguments_test.cpp
  lu/lu_cpu_test.cpp
  lu/lu_factor_test.cpp
  lu/lu_opencl_test.cpp
  lu/lu_solve_test.cpp
  lu/lu_suite_test.cpp
  lu/trials.cpp
  report/command_test.cpp
  report/document_test.cpp
  report/report_test.cpp
  results/anonymous_test.cpp
  results/compare_test.cpp
  results/formats_test.cpp
  results/import_test.cpp
  results/statistics_test.cpp
  results/store_test.cpp
  runtime/allocator_test.cpp
  runtime/control_group_test.cpp
  runtime/device_test.cpp
  runtime/memory_test.cpp
  runtime/opencl_test.cpp
  sensors/energy_test.cpp
  sensors/findings_test.cpp
  sensors/sensors_test.cpp
  support/csv_reader_test.cpp
  support/h5m_file.cpp
  support/main.cpp
  support/model_files.cpp
  support/program.cpp
  support/queries.cpp
  support/rays.cpp
  support/sort_trials.cpp
  tuning/examples_test.cpp
  tuning/search_test.cpp
  tuning/shapes_test.cpp
  tuning/tune_command_test.cpp
  tuning/tuning_file_test.cpp)
target_compile_definitions(peakline_tests PRIVATE PEAKLINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(peakline_tests PRIVATE peakline_commands peakline_report peakline_highway
                      peakline_opencl peakline_hdf5 nlohmann_json::nlohmann_json GTest::gmock
                      rapidcheck PkgConfig::stb)
# The FFT's reference and its trials handle millions of points, so they are optimised.
add_library(fft_trials OBJECT ../suite/fft/reference.cpp ../suite/fft/signals.cpp
            support/fft_trials.cpp)
target_link_libraries(fft_trials PRIVATE peakline_harness peakline_internal GTest::gtest)
target_compile_options(fft_trials PRIVATE -O1)
peakline_unite(fft_trials)
target_link_libraries(peakline_tests PRIVATE fft_trials)
# Test code need not be fast, and unoptimised it compiles in half the time.
target_compile_options(peakline_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
# The tests' own arithmetic and scopes are not under test, and checks of them are slow to compile.
# So are checks of memory that are written in line.
if(PEAKLINE_SANITIZE STREQUAL "address,undefined")
  target_compile_options(peakline_tests PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize=undefined;-fno-sanitize-address-use-after-scope>"
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=asan-instrumentation-with-call-threshold=0>)
endif()
# The reference sorts millions of keys.
set_source_files_properties(support/sort_trials.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(lu/trials.cpp ../suite/lu/residual.cpp PROPERTIES COMPILE_OPTIONS -O1)
if(PEAKLINE_HAS_CUDA)
  target_sources(peakline_tests PRIVATE
    geometry/device_scene_test.cu
    harness/cuda_timer_test.cpp
    kernels/cuda_fft_test.cpp
    kernels/cuda_sample_sort_test.cpp
    kernels/cuda_sort_test.cu
    kernels/cuda_test.cu
    kernels/templates_test.cu
    lu/lu_cuda_test.cpp
    lu/lu_cuda_whole_test.cpp
    runtime/allocator_cuda_test.cpp)
  target_link_libraries(peakline_tests PRIVATE CUDA::cudart_static)
  add_dependencies(peakline_tests moving_average)
endif()
if(PEAKLINE_HAS_VULKAN)
  target_sources(peakline_tests PRIVATE
    vulkan/vulkan_device_test.cpp
    vulkan/vulkan_program_test.cpp
    vulkan/vulkan_queries_test.cpp)
  target_link_libraries(peakline_tests PRIVATE peakline_vulkan)
endif()

peakline_embed(peakline_tests store_version_1 results/store_version_1.sql)
peakline_embed(peakline_tests tuning_version_1 tuning/tuning_version_1.json)
peakline_embed(peakline_tests regression_gate ../examples/regression-gate)
foreach(file IN ITEMS babelstream.txt clpeak.txt clpeak.xml gbench.json nvbench.json peakline.json
                      phoronix.xml table.csv table.md)
  string(REPLACE "." "_" name ${file})
  peakline_embed(peakline_tests ${name} results/fixtures/${file})
endforeach()

set(PEAKLINE_TEST_FILES "" CACHE STRING "Build only the test files that match this expression")
if(PEAKLINE_TEST_FILES)
  get_target_property(chosen peakline_tests SOURCES)
  set(others ${chosen})
  list(FILTER others INCLUDE REGEX "_test\\.(cpp|cu)$")
  list(FILTER others EXCLUDE REGEX "${PEAKLINE_TEST_FILES}")
  list(REMOVE_ITEM chosen ${others})
  set_target_properties(peakline_tests PROPERTIES SOURCES "${chosen}")
endif()

peakline_unite(peakline_tests)

# Up to GCC 13 the sanitizer can misread a loaded library's thread-local block, and its leak check
# then crashes. Hence intercept_tls_get_addr.
function(peakline_discover_tests filter)
  gtest_discover_tests(peakline_tests TEST_FILTER ${filter}
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES ${ARGN} TIMEOUT 600
    ENVIRONMENT_MODIFICATION ASAN_OPTIONS=string_append::intercept_tls_get_addr=0
    ENVIRONMENT
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp:print_suppressions=0")
endfunction()

# These measure or fill a device's whole memory, so nothing may run beside them.
set(whole_memory "*CudaAllocators.*:*MemoryRunsOut*")
peakline_discover_tests(-${whole_memory})
peakline_discover_tests(${whole_memory} RUN_SERIAL ON)
