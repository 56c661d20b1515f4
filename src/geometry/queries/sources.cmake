# Trees, and the queries on them.
target_sources(peakline PRIVATE
  geometry/queries/batch.cpp
  geometry/queries/cpu.cpp
  geometry/queries/grouping.cpp
  geometry/queries/leaves.cpp
  geometry/queries/opencl.cpp
  geometry/queries/scene.cpp
  geometry/queries/single.cpp
  geometry/queries/split.cpp
  geometry/queries/trees.cpp
  geometry/queries/wide_trees.cpp)
if(PEAKLINE_HAS_CUDA)
  target_sources(peakline PRIVATE geometry/queries/cuda.cu)
endif()
# The triangle test is watertight only if its products are rounded as written.
set_source_files_properties(geometry/queries/cpu.cpp PROPERTIES COMPILE_OPTIONS "-ffp-contract=off;-fno-math-errno")

set(shared ${PROJECT_SOURCE_DIR}/include/peakline/detail/rays)
peakline_embed(peakline rays_source geometry/queries/dialect.cl
  ${shared}/layout.inl geometry/queries/batch_layout.inl ${shared}/line.inl ${shared}/triangle.inl
  ${shared}/stack.inl ${shared}/boxes.inl ${shared}/fire.inl ${shared}/closest.inl
  geometry/queries/track.inl geometry/queries/answer.inl geometry/queries/bins.inl
  geometry/queries/rays.cl)
