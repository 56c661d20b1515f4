#pragma once

#include <stdexcept>

namespace peakline {

/// The base of every exception that Peakline throws. `what()` names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The call or its input is wrong. Nothing was changed.
class InvalidArgument : public Error {
 public:
  using Error::Error;
};

/// This device or build cannot do what was asked. Nothing was changed.
class Unsupported : public Error {
 public:
  using Error::Error;
};

/// An allocation failed. The device and its streams are still usable.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// A driver reported a fault. The device may be unusable for the rest of the process.
class DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace peakline
