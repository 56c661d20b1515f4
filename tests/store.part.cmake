target_sources(peakline_tests PRIVATE
  cli/tracking_test.cpp
  results/compare_test.cpp
  results/store_test.cpp)
peakline_embed(peakline_tests store_version_1 results/store_version_1.sql)

add_executable(store_benchmark results/store_benchmark.cpp)
target_include_directories(store_benchmark PRIVATE .)
target_link_libraries(store_benchmark PRIVATE peakline_harness peakline_internal)
