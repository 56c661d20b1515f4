# Pictures of models. They are part of the program, so that the library does not need stb.
target_sources(peakline_commands PRIVATE geometry/render/camera.cpp geometry/render/cut.cpp)
if(stb_FOUND)
  target_sources(peakline_commands PRIVATE
    geometry/render/canvas.cpp
    geometry/render/legend.cpp
    geometry/render/looks.cpp
    geometry/render/picture.cpp
    geometry/render/ray_sample.cpp
    geometry/render/shader.cpp)
  target_link_libraries(peakline_commands PRIVATE PkgConfig::stb)
else()
  target_sources(peakline_commands PRIVATE geometry/render/without_stb.cpp)
endif()
