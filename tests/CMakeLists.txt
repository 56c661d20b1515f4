find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

foreach(module IN ITEMS faults outdated ray_faults)
  peakline_add_module(${module} test_modules modules/${module}.cpp)
endforeach()
target_include_directories(ray_faults_module PRIVATE ${PROJECT_SOURCE_DIR}/suite)

add_executable(peakline_tests
  support/h5m_file.cpp
  support/main.cpp
  support/model_files.cpp
  support/program.cpp
  support/queries.cpp
  support/rays.cpp
  ${PROJECT_SOURCE_DIR}/suite/rays/tokamak.cpp
  support/csv_reader_test.cpp
  runtime/control_group_test.cpp
  runtime/device_test.cpp
  runtime/memory_test.cpp
  runtime/opencl_test.cpp
  geometry/batch_test.cpp
  geometry/brute_force_test.cpp
  geometry/fire_test.cpp
  geometry/h5m_test.cpp
  geometry/model_test.cpp
  geometry/points_test.cpp
  geometry/readers_test.cpp
  geometry/real_models_test.cpp
  geometry/real_queries_test.cpp
  geometry/track_test.cpp
  geometry/watertight_test.cpp
  kernels/reduce_test.cpp
  kernels/scan_test.cpp
  results/formats_test.cpp
  results/statistics_test.cpp
  harness/measure_test.cpp
  harness/sampling_test.cpp
  harness/selection_test.cpp
  harness/timer_test.cpp
  report/report_test.cpp
  cli/faults_test.cpp
  cli/model_test.cpp
  cli/ray_suite_test.cpp
  cli/render_test.cpp
  cli/suite_test.cpp
  cli/trace_test.cpp
  cli/usage_test.cpp)
target_include_directories(peakline_tests PRIVATE . ${PROJECT_SOURCE_DIR}/suite)
target_compile_definitions(peakline_tests PRIVATE PEAKLINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(peakline_tests PRIVATE peakline_report peakline_highway peakline_opencl
                      peakline_hdf5 nlohmann_json::nlohmann_json GTest::gmock rapidcheck PkgConfig::stb)
# Test code need not be fast, and unoptimised it compiles in half the time.
target_compile_options(peakline_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
if(PEAKLINE_HAS_CUDA)
  target_sources(peakline_tests PRIVATE geometry/device_scene_test.cu kernels/cuda_test.cu)
endif()

file(GLOB parts CONFIGURE_DEPENDS *.part.cmake)
foreach(part IN LISTS parts)
  include(${part})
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

gtest_discover_tests(peakline_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
  PROPERTIES TIMEOUT 600 ENVIRONMENT
  "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp:print_suppressions=0")
