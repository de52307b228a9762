#pragma once

#include <memory>
#include <stdexcept>
#include <string>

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

/// The first error of a failed build, and all that the compiler was given and said.
struct build_report {
  bool in_user_code = false;  ///< If not, the kernel is claret's own, and so is the fault.
  std::string file;
  int line = 0;  ///< Lines and columns count from 1, and are 0 where the log names none.
  int column = 0;
  std::string message;
  std::string source_line;
  std::string hint;
  int further_errors = 0;  ///< Without repeats.
  std::string log;
  std::string source;
  std::string options;
};

/// The OpenCL compiler refused a kernel. `what()` sums up the report in a few lines.
class build_error : public error {
 public:
  explicit build_error(build_report report);

  const build_report& report() const { return *report_; }

 private:
  std::shared_ptr<const build_report> report_;
};

}  // namespace claret
