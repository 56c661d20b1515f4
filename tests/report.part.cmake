target_sources(peakline_tests PRIVATE report/command_test.cpp report/document_test.cpp)
