#pragma once

// The runtime and the parallel primitives. Ray queries are in <peakline/scene.hpp>.

#include <peakline/buffer.hpp>
#include <peakline/copy.hpp>
#include <peakline/device.hpp>
#include <peakline/error.hpp>
#include <peakline/reduce.hpp>
#include <peakline/scan.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <peakline/version.hpp>
