target_sources(suite_module PRIVATE pieces.cpp)
