target_sources(peakline PRIVATE
  runtime/arguments.cpp
  runtime/device.cpp
  runtime/device_id.cpp
  runtime/machine.cpp
  runtime/memory.cpp
  runtime/nvidia.cpp
  runtime/scratch.cpp
  runtime/shared_library.cpp
  runtime/stream.cpp
  runtime/timeline.cpp
  runtime/allocators/allocator.cpp
  runtime/allocators/buddy.cpp
  runtime/allocators/ordered.cpp
  runtime/allocators/pool.cpp
  runtime/allocators/reserve.cpp
  runtime/allocators/size_class.cpp
  runtime/cpu/address_space.cpp
  runtime/cpu/control_group.cpp
  runtime/cpu/device.cpp
  runtime/cpu/host_memory.cpp
  runtime/cpu/stream.cpp
  runtime/cpu/threads.cpp
  runtime/cpu/topology.cpp
  runtime/cpu/vector_unit.cpp
  runtime/opencl/api.cpp
  runtime/opencl/device.cpp
  runtime/opencl/discovery.cpp
  runtime/opencl/kernel.cpp
  runtime/opencl/stream.cpp)
target_link_libraries(peakline PRIVATE PkgConfig::hwloc)

if(PEAKLINE_HAS_CUDA)
  target_sources(peakline PRIVATE
    runtime/cuda/address_space.cpp
    runtime/cuda/device.cpp
    runtime/cuda/marker.cpp
    runtime/cuda/stream.cpp)
  target_link_libraries(peakline PRIVATE CUDA::cudart_static)
  # A program has a CUDA runtime of its own, so its copies of inline functions that call that
  # runtime must not replace ours.
  target_link_options(peakline PRIVATE LINKER:-Bsymbolic-functions)
endif()
