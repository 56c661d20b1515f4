if(PEAKLINE_HAS_CUDA)
  target_sources(peakline PRIVATE kernels/sort/cuda.cu kernels/sort/cuda/keys.cu
                 kernels/sort/cuda/pairs32.cu kernels/sort/cuda/pairs64.cu kernels/top_k/cuda.cu)
endif()
