target_sources(peakline PRIVATE kernels/sort/sort.cpp kernels/top_k/top_k.cpp)
