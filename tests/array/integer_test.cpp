#include <cstring>

#include "array/types.hpp"

// Each operation on every pair of some awkward integers, against arithmetic in 128 bits.
namespace {

using namespace support;
__extension__ using wide = __int128;

// `value` modulo the range of `type`.
wide wrapped(wide value, cr::dtype type) {
  if (type == cr::dtype::boolean) return value != 0 ? 1 : 0;
  const wide span = wide{1} << (8 * cr::itemsize(type));
  const wide low = value & (span - 1);
  return cr::kind_of(type) == cr::dtype_kind::signed_integer && low >= span / 2 ? low - span : low;
}

cr::array upload_exactly(const std::vector<wide>& values, cr::dtype type) {
  std::vector<std::byte> bytes(values.size() * cr::itemsize(type));
  for (std::size_t i = 0; i < values.size(); ++i)
    std::memcpy(&bytes[i * cr::itemsize(type)], &values[i], cr::itemsize(type));
  return cr::from_bytes(bytes, type, {values.size()});
}

std::vector<wide> download_exactly(const cr::array& values) {
  std::vector<wide> result;
  for (const std::int64_t value : values.to_host<std::int64_t>())
    result.push_back(wrapped(value, values.dtype()));
  return result;
}

wide product(wide a, wide b) {
  return static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b);
}
wide quotient(wide a, wide b) {
  return b == 0 ? 0 : (a / b) - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

wide power(wide a, wide b) {
  if (b < 0) return a == 1 || a == -1 ? power(a, -b) : 0;
  return b == 0 ? 1 : product(power(product(a, a), b / 2), b % 2 == 1 ? a : 1);
}

struct integer_operation {
  std::string name;
  cr::expr (*on_device)(const cr::expr&, const cr::expr&);
  wide (*on_host)(wide, wide);
};

#define ROW(name, device, host)                                                        \
  {name, [](const cr::expr& a, [[maybe_unused]] const cr::expr& b) { return device; }, \
   [](wide a, [[maybe_unused]] wide b) -> wide { return host; }}
#define UNARY(name, host) ROW(#name, cr::name(a), host)
#define BINARY(name, host) ROW(#name, cr::name(a, b), host)
#define OPERATOR(sign) ROW(#sign, a sign b, a sign b)

std::vector<integer_operation> operations_on(cr::dtype type) {
  std::vector<integer_operation> all{
      OPERATOR(+),
      OPERATOR(&),
      OPERATOR(|),
      OPERATOR(^),
      OPERATOR(==),
      OPERATOR(!=),
      OPERATOR(<),
      OPERATOR(>=),
      OPERATOR(&&),
      OPERATOR(||),
      BINARY(multiply, product(a, b)),
      BINARY(floor_divide, quotient(a, b)),
      BINARY(remainder, b == 0 ? 0 : a - (quotient(a, b) * b)),
      BINARY(fmod, b == 0 ? 0 : a % b),
      BINARY(power, power(a, b)),
      BINARY(minimum, std::min(a, b)),
      BINARY(maximum, std::max(a, b)),
      BINARY(left_shift, b < 0 || b > 63 ? 0 : product(a, wide{1} << b)),
      BINARY(right_shift, a >> (b < 0 || b > 64 ? 64 : b)),
      UNARY(abs, a < 0 ? -a : a),
      UNARY(square, product(a, a)),
      UNARY(reciprocal, a == 0 ? 0 : 1 / a),
      UNARY(logical_not, a == 0),
      UNARY(relu, std::max<wide>(a, 0)),
      UNARY(ceil, a),
      UNARY(floor, a),
      UNARY(round, a),
      UNARY(trunc, a),
      UNARY(imag, a * 0),
      UNARY(signbit, a < 0),
      UNARY(isnan, a * 0),
      UNARY(isinf, a * 0),
      UNARY(isfinite, (a * 0) + 1),
      ROW("where", cr::where(a, b, a), a != 0 ? b : a)};
  if (type == cr::dtype::boolean) {
    all.push_back(UNARY(invert, a == 0));
  } else {
    all.insert(all.end(),
               {OPERATOR(-), UNARY(negative, -a), UNARY(invert, ~a), UNARY(sign, (a > 0) - (a < 0)),
                ROW("clip", cr::clip(a, 2, 7), std::clamp<wide>(a, 2, 7))});
  }
  return all;
}

using Integer = typed_test;

TEST_P(Integer, EveryOperationWrapsAndNeverTraps) {
  const cr::dtype type = GetParam();
  const wide bits = 8 * cr::itemsize(type);
  const wide top = wide{1} << (bits - 1);
  const std::vector<wide> values{
      0, 1, -1, 2, -2, 3, -7, 100, bits - 1, bits, top, top - 1, 0x1234'5678'9abc'def1};
  std::vector<wide> as;
  std::vector<wide> bs;
  for (const wide a : values) {
    for (const wide b : values) {
      as.push_back(wrapped(a, type));
      bs.push_back(wrapped(b, type));
    }
  }
  const cr::array a = upload_exactly(as, type);
  const cr::array b = upload_exactly(bs, type);
  batch cases;
  for (const integer_operation& op : operations_on(type)) {
    cases.add(op.on_device(a, b), [&, op](const cr::array& result) {
      const std::vector<wide> actual = download_exactly(result);
      for (std::size_t i = 0; i < as.size(); ++i) {
        ASSERT_TRUE(actual[i] == wrapped(op.on_host(as[i], bs[i]), result.dtype()))
            << op.name << " of " << std::int64_t(as[i]) << " and " << std::int64_t(bs[i]) << " is "
            << std::int64_t(actual[i]);
      }
    });
  }
}

using enum cr::dtype;
INSTANTIATE_TEST_SUITE_P(Elementwise, Integer,
                         testing::Values(boolean, i8, i16, i32, i64, u8, u16, u32, u64), type_name);

// These are divided as floats. Multiples of the divisor, and their neighbours, are the hard cases.
TEST(Elementwise, ShortIntegersDivideExactly) {
  for (const cr::dtype type : {i8, i16, u16}) {
    std::vector<wide> as;
    std::vector<wide> bs;
    for (wide b = -65535; b <= 65535; b += 1 + (b * b > 90'000 ? 96 : 0)) {
      for (const wide off : {-1, 0, 1}) {
        as.push_back(wrapped((b == 0 ? 0 : 32767 / b * b) + off, type));
        bs.push_back(wrapped(b, type));
      }
    }
    const std::vector<wide> actual =
        download_exactly(cr::floor_divide(upload_exactly(as, type), upload_exactly(bs, type)));
    for (std::size_t i = 0; i < as.size(); ++i)
      ASSERT_TRUE(actual[i] == wrapped(quotient(as[i], bs[i]), type)) << type << " at " << i;
  }
}

TEST(Elementwise, SignedAndUnsignedIntegersCompareExactly) {
  const cr::array a = upload_exactly({-1, INT64_MAX - 1, INT64_MAX, 5}, i64);
  const cr::array b = upload_exactly({UINT64_MAX, INT64_MAX, INT64_MAX, 4}, u64);
  batch cases;
  cases.expect(a < b, {4}, {1, 1, 0, 0});
  cases.expect(b <= a, {4}, {0, 0, 1, 1});
  cases.expect(a == b, {4}, {0, 0, 1, 0});
  cases.expect(b != -1, {4}, {1, 1, 1, 1});
  cases.expect(cr::astype(a, i8) < 1000, {4}, {1, 1, 1, 1});
}

}  // namespace
