target_sources(suite_module PRIVATE sort.cpp sorting/keys.cpp top_k.cpp)
