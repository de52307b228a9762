#pragma once

#include <vector>

#include "support/support.hpp"

/// The element types that the default device has.
inline std::vector<cr::dtype> device_types() {
  using enum cr::dtype;
  std::vector types{boolean, i8, i16, i32, i64, u8, u16, u32, u64, f16, f32, c64};
  if (support::has_f64()) types.insert(types.end(), {f64, c128});
  return types;
}

/// Runs a test once for each of `GetParam()`'s values, except those that the device lacks.
class typed_test : public testing::TestWithParam<cr::dtype> {
 protected:
  void SetUp() override {
    if (cr::real_type(GetParam()) == cr::dtype::f64) SKIP_WITHOUT_F64();
  }
};

inline std::string type_name(const testing::TestParamInfo<cr::dtype>& info) {
  return std::string(cr::name_of(info.param));
}

/// Evaluates its cases together when it ends, since each kernel takes long to build.
class batch {
 public:
  batch() = default;
  batch(const batch&) = delete;
  batch& operator=(const batch&) = delete;
  ~batch() {
    try {
      const std::vector<cr::array> results = cr::eval(std::move(values_));
      for (std::size_t index = 0; index < results.size(); ++index) checks_[index](results[index]);
    } catch (const std::exception& problem) {
      ADD_FAILURE() << problem.what();
    }
  }

  void add(cr::expr value, std::function<void(const cr::array&)> check) {
    values_.push_back(std::move(value));
    checks_.push_back(std::move(check));
  }

  void expect(cr::expr value, const cr::dims& shape, const support::doubles& expected,
              double tolerance = 0) {
    add(std::move(value), [=, number = values_.size() + 1](const cr::array& result) {
      EXPECT_EQ(result.shape(), shape) << "case " << number;
      EXPECT_TRUE(support::all_close(result, expected, tolerance)) << "case " << number;
    });
  }

 private:
  std::vector<cr::expr> values_;
  std::vector<std::function<void(const cr::array&)>> checks_;
};
