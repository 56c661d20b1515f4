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
  set(fft_kernels cluster.cu convolution.cu mixed.cu passes.cu resident.cu rows.cu tiny.cu)
  set(fft_plans bluestein.cpp mixed_layout.cpp mixed_radix.cpp plan.cpp power_of_two.cpp
                resident_tables.cpp)
  list(TRANSFORM fft_kernels PREPEND kernels/fft/cuda/)
  list(TRANSFORM fft_plans PREPEND kernels/fft/cuda/)
  target_sources(peakline PRIVATE ${fft_kernels} ${fft_plans})
  # Their time goes to their own kernels, so they are better compiled side by side.
  set_source_files_properties(${fft_kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
