target_sources(peakline PRIVATE
  kernels/fft/cpu/engine.cpp
  kernels/fft/cpu/plan.cpp
  kernels/fft/cpu/steps.cpp
  kernels/fft/fft.cpp
  kernels/fft/maths.cpp
  kernels/fft/opencl/engine.cpp
  kernels/fft/opencl/stages.cpp)
peakline_embed(peakline fft_source kernels/fft/opencl/butterflies.cl kernels/fft/opencl/stage.cl)
# Its loops are vectors already, and say where to unroll.
set_source_files_properties(kernels/fft/cpu/steps.cpp PROPERTIES COMPILE_OPTIONS
                            $<$<CONFIG:Release>:-O2>)


if(PEAKLINE_HAS_CUDA)
  target_sources(peakline PRIVATE kernels/fft/cuda.cu)
endif()
