target_sources(peakline PRIVATE
  runtime/scratch.cpp
  runtime/timeline.cpp
  runtime/allocators/allocator.cpp
  runtime/allocators/buddy.cpp
  runtime/allocators/ordered.cpp
  runtime/allocators/pool.cpp
  runtime/allocators/reserve.cpp
  runtime/allocators/size_class.cpp
  runtime/cpu/address_space.cpp)
if(PEAKLINE_HAS_CUDA)
  target_sources(peakline PRIVATE runtime/cuda/address_space.cpp runtime/cuda/marker.cpp)
  # A program has a CUDA runtime of its own. Were its copy of the inline `cu::check` to replace
  # ours, it would clear that runtime's last error, and our next launch would report a stale one.
  target_link_options(peakline PRIVATE LINKER:-Bsymbolic-functions)
endif()
