#pragma once

#include <peakline/detail/operators.hpp>
