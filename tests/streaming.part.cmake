target_sources(peakline_tests PRIVATE
  kernels/arg_reduce_test.cpp
  kernels/compact_test.cpp
  kernels/heap_test.cpp
  kernels/narrow_test.cpp
  kernels/streams_test.cpp
  kernels/transform_reduce_test.cpp)
