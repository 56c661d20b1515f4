peakline_add_module(saxpy examples saxpy.cpp)
