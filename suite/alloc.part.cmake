target_sources(suite_module PRIVATE alloc.cpp ladder.cpp)
