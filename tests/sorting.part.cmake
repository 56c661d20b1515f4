target_sources(peakline_tests PRIVATE support/sort_trials.cpp kernels/sort_test.cpp
               kernels/top_k_test.cpp cli/sort_suite_test.cpp)
# The reference sorts millions of keys.
set_source_files_properties(support/sort_trials.cpp PROPERTIES COMPILE_OPTIONS -O1)
if(PEAKLINE_HAS_CUDA)
  target_sources(peakline_tests PRIVATE kernels/cuda_sort_test.cu)
endif()

peakline_add_module(sort_faults test_modules modules/sort_faults.cpp)
target_include_directories(sort_faults_module PRIVATE ${PROJECT_SOURCE_DIR}/suite)
