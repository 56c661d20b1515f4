peakline_add_module(streaming_faults test_modules modules/streaming_faults.cpp)
target_include_directories(streaming_faults_module PRIVATE ${PROJECT_SOURCE_DIR}/suite)

target_sources(peakline_tests PRIVATE
  cli/streaming_suite_test.cpp
  kernels/arg_reduce_test.cpp
  kernels/compact_test.cpp
  kernels/heap_test.cpp
  kernels/narrow_test.cpp
  kernels/streams_test.cpp
  kernels/transform_reduce_test.cpp)
