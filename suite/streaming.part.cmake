target_sources(suite_module PRIVATE transform_reduce.cpp compact.cpp is_heap.cpp)
