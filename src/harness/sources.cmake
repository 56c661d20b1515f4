target_sources(peakline_harness PRIVATE
  harness/axis.cpp
  harness/axis_syntax.cpp
  harness/axis_values.cpp
  harness/case.cpp
  harness/catalog.cpp
  harness/check.cpp
  harness/device_run.cpp
  harness/interrupt.cpp
  harness/limits.cpp
  harness/measure.cpp
  harness/modules.cpp
  harness/provenance.cpp
  harness/registry.cpp
  harness/sampler.cpp
  harness/sampling.cpp
  harness/selection.cpp
  harness/soak.cpp
  harness/staging.cpp
  harness/sensors/cpu_sensors.cpp
  harness/sensors/energy_plan.cpp
  harness/sensors/gpu_sensors.cpp
  harness/sensors/load.cpp
  harness/sensors/power_meter.cpp
  harness/sensors/sensors.cpp
  harness/timers/cpu.cpp
  harness/timers/cpu_wait.cpp
  harness/timers/opencl.cpp
  harness/timers/opencl_gate.cpp
  harness/timers/timer.cpp
  harness/tuning/search.cpp
  harness/tuning/shape_log.cpp
  harness/tuning/tune_case.cpp
  harness/tuning/tune_device.cpp
  harness/workers/messages.cpp
  harness/workers/process.cpp
  harness/workers/supervisor.cpp
  harness/workers/worker.cpp)
peakline_embed(peakline_harness timer_source harness/timers/timer.cl)
if(PEAKLINE_HAS_CUDA)
  target_sources(peakline_harness PRIVATE harness/timers/cuda.cu)
  # A benchmark program's copies of inline functions call its own CUDA runtime, not ours.
  target_link_options(peakline_harness PRIVATE LINKER:-Bsymbolic-functions)
endif()
