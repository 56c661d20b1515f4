foreach(family IN ITEMS arg_reduce compact heap transform_reduce)
  set(folder kernels/${family})
  target_sources(peakline PRIVATE ${folder}/${family}.cpp ${folder}/cpu.cpp ${folder}/opencl.cpp)
endforeach()
peakline_embed(peakline arg_reduce_source kernels/opencl/tile.cl kernels/arg_reduce/arg_reduce.cl)
peakline_embed(peakline compact_source kernels/opencl/tile.cl kernels/opencl/group_scan.cl
               kernels/compact/compact.cl)
peakline_embed(peakline heap_source kernels/opencl/tile.cl kernels/heap/heap.cl)
peakline_embed(peakline transform_reduce_source kernels/opencl/tile.cl
               kernels/opencl/group_reduce.cl kernels/transform_reduce/transform_reduce.cl)

# Highway's loops are vectors already; -O3 would only spend compile time on their tails.
foreach(family IN ITEMS arg_reduce reduce scan transform_reduce)
  set_source_files_properties(kernels/${family}/cpu.cpp PROPERTIES COMPILE_OPTIONS
                              $<$<CONFIG:Release>:-O2>)
endforeach()
