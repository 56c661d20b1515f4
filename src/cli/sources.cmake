target_sources(peakline_commands PRIVATE
  cli/benchmark_options.cpp
  cli/case_filter.cpp
  cli/command_line.cpp
  cli/compare.cpp
  cli/console.cpp
  cli/device_choice.cpp
  cli/devices.cpp
  cli/exchange_options.cpp
  cli/export.cpp
  cli/export_markdown.cpp
  cli/geometry_options.cpp
  cli/history.cpp
  cli/import.cpp
  cli/list.cpp
  cli/model.cpp
  cli/model_pictures.cpp
  cli/output_file.cpp
  cli/outputs.cpp
  cli/program.cpp
  cli/ray_file.cpp
  cli/render.cpp
  cli/report.cpp
  cli/report_options.cpp
  cli/run.cpp
  cli/run_cluster.cpp
  cli/run_devices.cpp
  cli/run_ending.cpp
  cli/run_keeper.cpp
  cli/runs.cpp
  cli/store_options.cpp
  cli/trace.cpp
  cli/tune.cpp
  cli/tune_view.cpp
  cli/tuning_keeper.cpp)

# The suite's built-in model is made again for its picture.
target_sources(peakline_commands PRIVATE ../suite/rays/model_names.cpp ../suite/rays/tokamak.cpp)
target_include_directories(peakline_commands PRIVATE ${PROJECT_SOURCE_DIR}/suite)

# The commands only direct the work, and this level is smaller and compiles faster.
target_compile_options(peakline_commands PRIVATE $<$<CONFIG:Release>:-Os>)
