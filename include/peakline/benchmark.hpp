#pragma once

// Everything that a benchmark needs. docs/writing-benchmarks.md shows the way round it.

#include <peakline/benchmark/axis.hpp>
#include <peakline/benchmark/case.hpp>
#include <peakline/benchmark/check.hpp>
#include <peakline/benchmark/module.hpp>
#include <peakline/benchmark/registry.hpp>
#include <peakline/cpu.hpp>
#include <peakline/peakline.hpp>
