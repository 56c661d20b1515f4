#pragma once

// The runtime and the kernels. Ray queries are in <peakline/scene.hpp>.

#include <peakline/allocator.hpp>
#include <peakline/arg_reduce.hpp>
#include <peakline/buffer.hpp>
#include <peakline/compact.hpp>
#include <peakline/copy.hpp>
#include <peakline/device.hpp>
#include <peakline/error.hpp>
#include <peakline/fft.hpp>
#include <peakline/heap.hpp>
#include <peakline/lu.hpp>
#include <peakline/md5.hpp>
#include <peakline/reduce.hpp>
#include <peakline/scan.hpp>
#include <peakline/sort.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <peakline/top_k.hpp>
#include <peakline/transform_reduce.hpp>
#include <peakline/version.hpp>
