#pragma once

#include <stdexcept>

namespace claret {

/// The base of every exception that claret throws.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A shape, type, index, option or file that the operation cannot take.
class input_error : public error {
 public:
  using error::error;
};

/// There is no device, it lacks a feature, or its driver failed.
class device_error : public error {
 public:
  using error::error;
};

/// The device cannot hold another buffer. It stays usable.
class out_of_memory : public device_error {
 public:
  using device_error::device_error;
};

/// The OpenCL compiler refused a kernel.
class build_error : public error {
 public:
  using error::error;
};

}  // namespace claret
