if(PEAKLINE_HAS_CUDA)
  target_sources(peakline_tests PRIVATE kernels/templates_test.cu)
  add_dependencies(peakline_tests moving_average)
endif()
