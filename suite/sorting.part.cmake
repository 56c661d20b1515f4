target_sources(suite_module PRIVATE sort.cpp top_k.cpp)
