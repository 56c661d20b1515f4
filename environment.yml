# The compiler and the libraries from conda-forge, for a machine where you are not root.
# docs/install.md has the commands.
name: peakline
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - pkg-config
  - cli11
  - fmt
  - hdf5
  - libhwloc
  - libhwy
  - libsqlite
  - libxml2-devel # named by hwloc.pc
  - nlohmann_json
  - ocl-icd
  - ocl-icd-system # finds the machine's own OpenCL drivers
  - opencl-headers
  - pugixml
  # The Vulkan back end.
  - glslang
  - libvulkan-headers
  - libvulkan-loader
  # Matrix products for LU, and the peers.
  - libopenblas
  - embree
  - fftw
  - openssl
  - tbb-devel
