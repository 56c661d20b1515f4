target_sources(peakline PRIVATE kernels/opencl/tile.cpp)

# peakline_add_family(NAME OPENCL_FILES...): kernels/NAME on every back end. Its OpenCL program
# starts with the shared files given.
function(peakline_add_family name)
  set(folder kernels/${name})
  target_sources(peakline PRIVATE ${folder}/${name}.cpp ${folder}/cpu.cpp ${folder}/opencl.cpp)
  list(TRANSFORM ARGN PREPEND kernels/ OUTPUT_VARIABLE shared)
  peakline_embed(peakline ${name}_source ${shared} ${folder}/${name}.cl)
  if(PEAKLINE_HAS_CUDA)
    target_sources(peakline PRIVATE ${folder}/cuda.cu)
  endif()
endfunction()

peakline_add_family(arg_reduce opencl/tile.cl)
peakline_add_family(compact opencl/tile.cl opencl/group_scan.cl)
include(kernels/fft/sources.cmake)
peakline_add_family(heap opencl/tile.cl)
peakline_add_family(lu lu/opencl/common.cl lu/opencl/product.cl lu/opencl/solve.cl)
peakline_embed(peakline lu_small_source kernels/lu/opencl/common.cl kernels/lu/opencl/small.cl)
if(PEAKLINE_HAS_CUDA)
  target_sources(peakline PRIVATE kernels/lu/cuda/batch/whole.cu)
endif()
set(lanes ../../include/peakline/detail/lanes)
peakline_add_family(md5 ${lanes}/opencl.cl ${lanes}/md5.inl md5/message.inl)
peakline_add_family(reduce opencl/tile.cl opencl/group_reduce.cl)
peakline_add_family(scan opencl/tile.cl opencl/group_scan.cl)
peakline_add_family(sort sort/key_code.cl)
target_sources(peakline PRIVATE kernels/sort/cpu_codes.cpp)
peakline_add_family(top_k sort/key_code.cl)
peakline_add_family(transform_reduce opencl/tile.cl opencl/group_reduce.cl)
target_link_libraries(peakline PRIVATE hwy::hwy_contrib)

if(PEAKLINE_HAS_CUDA)
  set(sorts kernels/sort/cuda/keys.cu kernels/sort/cuda/pairs32.cu kernels/sort/cuda/pairs64.cu
            kernels/sort/cuda/sample_sort/sample_sort.cu)
  target_sources(peakline PRIVATE kernels/cuda/launch.cpp ${sorts})
  # Their time goes to their own kernels, so they are better compiled side by side.
  set_source_files_properties(${sorts} kernels/sort/cuda.cu kernels/top_k/cuda.cu
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

# Highway's loops are vectors already; -O3 would only spend compile time on their tails.
foreach(family IN ITEMS arg_reduce reduce scan transform_reduce)
  set_source_files_properties(kernels/${family}/cpu.cpp PROPERTIES COMPILE_OPTIONS
                              $<$<CONFIG:Release>:-O2>)
endforeach()
