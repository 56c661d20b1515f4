include_directories(.)

set(picture_writer without_stb)
if(stb_FOUND)
  set(picture_writer picture_file)
endif()

peakline_add_module(suite ${PEAKLINE_MODULE_FOLDER}
  compact.cpp
  is_heap.cpp
  reduce.cpp
  scan.cpp
  sizes.cpp
  sort.cpp
  suite.cpp
  top_k.cpp
  transform_reduce.cpp
  alloc/alloc.cpp
  alloc/replay.cpp
  alloc/trace.cpp
  fft/fft.cpp
  fft/reference.cpp
  fft/signals.cpp
  julia/cpu.cpp
  julia/julia.cpp
  julia/${picture_writer}.cpp
  julia/reference.cpp
  ladder/cpu.cpp
  ladder/ladder.cpp
  lu/lu.cpp
  lu/residual.cpp
  md5/cpu.cpp
  md5/hash.cpp
  md5/search.cpp
  peaks/bandwidth/bandwidth.cpp
  peaks/bandwidth/cpu.cpp
  peaks/bandwidth/opencl.cpp
  peaks/fma/cpu.cpp
  peaks/fma/fma.cpp
  peaks/fma/opencl.cpp
  peaks/gemm/clblast.cpp
  peaks/gemm/gemm.cpp
  peaks/gemm/openblas.cpp
  peaks/latency/latency.cpp
  peaks/launch/launch.cpp
  peaks/link/host_triad.cpp
  peaks/link/link.cpp
  peaks/link/opencl.cpp
  peaks/link/transfer.cpp
  peaks/peaks.cpp
  peaks/roofline/cpu.cpp
  peaks/roofline/roofline.cpp
  peaks/sweep/cpu.cpp
  peaks/sweep/opencl.cpp
  peaks/sweep/sweep.cpp
  pieces/pieces.cpp
  rays/axes.cpp
  rays/boundary.cpp
  rays/brute_force.cpp
  rays/build.cpp
  rays/closest.cpp
  rays/contains.cpp
  rays/fire.cpp
  rays/model_names.cpp
  rays/models.cpp
  rays/sample.cpp
  rays/sources.cpp
  rays/tokamak.cpp
  rays/track.cpp
  sorting/keys.cpp)
target_link_libraries(suite_module PRIVATE fmt::fmt peakline_highway peakline_opencl)
foreach(peak IN ITEMS bandwidth roofline sweep)
  peakline_embed(suite_module ${peak}_source peaks/common.cl peaks/${peak}/${peak}.cl)
endforeach()
foreach(peak IN ITEMS fma latency launch)
  peakline_embed(suite_module ${peak}_source peaks/${peak}/${peak}.cl)
endforeach()
set(lanes ${PROJECT_SOURCE_DIR}/include/peakline/detail/lanes)
peakline_embed(suite_module search_source ${lanes}/opencl.cl ${lanes}/md5.inl md5/sweep.inl
               md5/search.cl)
peakline_embed(suite_module julia_source ${lanes}/opencl.cl julia/maths.cl julia/scene.inl
               julia/march.inl julia/draw.inl julia/julia.cl)
if(stb_FOUND)
  target_link_libraries(suite_module PRIVATE PkgConfig::stb)
endif()
if(PEAKLINE_HAS_CUDA)
  target_sources(suite_module PRIVATE
    is_heap_wide.cu
    julia/cuda.cu
    ladder/scan.cu
    ladder/scatter.cu
    md5/cuda.cu
    peaks/bandwidth/cuda.cu
    peaks/fma/cuda.cu
    peaks/gemm/cublas.cu
    peaks/latency/cuda.cu
    peaks/launch/cuda.cu
    peaks/link/cuda.cu
    peaks/roofline/cuda.cu
    peaks/sweep/cuda.cu
    pieces/cuda.cu)
  target_compile_definitions(suite_module PRIVATE PEAKLINE_HAS_CUDA)
endif()
peakline_unite(suite_module ${CMAKE_CURRENT_SOURCE_DIR} fft julia lu md5 peaks)

if(PEAKLINE_PEERS)
  add_subdirectory(peers)
endif()
