target_sources(peakline_cli PRIVATE
  cli/benchmark_options.cpp
  cli/command_line.cpp
  cli/exchange_options.cpp
  cli/geometry_options.cpp
  cli/report_options.cpp
  cli/store_options.cpp)
