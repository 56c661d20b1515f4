target_sources(peakline PRIVATE
  kernels/fft/cpu.cpp
  kernels/fft/fft.cpp
  kernels/fft/maths.cpp
  kernels/fft/opencl.cpp)



if(PEAKLINE_HAS_CUDA)
  target_sources(peakline PRIVATE kernels/fft/cuda.cu)
endif()
