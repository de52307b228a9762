#include <cmath>

#include "support/support.hpp"

namespace {

using namespace support;

TEST(Compile, TracesOnceAndKeepsEarlierResults) {
  int traces = 0;
  const auto decay = cr::compile([&](const cr::expr& p, const cr::expr& t) {
    ++traces;
    const cr::array scaled = -t * p;
    return cr::exp(scaled);
  });
  const cr::array x = upload({0, 1, 2});
  const cr::array first = decay(x, 0.5F);
  cr::array second;
  EXPECT_EQ(counted([&] { second = decay(x, 2.0F); }).launches, 1);
  EXPECT_EQ(traces, 1);
  EXPECT_TRUE(all_close(first, doubles{1, std::exp(-0.5), std::exp(-1.0)}, 1e-6));
  EXPECT_TRUE(all_close(second, doubles{1, std::exp(-2.0), std::exp(-4.0)}, 1e-6));
  EXPECT_TRUE(
      all_close(decay(x(cr::slice{1}), 1.0F), doubles{std::exp(-1.0), std::exp(-2.0)}, 1e-6));
}

TEST(Compile, ReturnsTuplesAndFreezesCaptures) {
  cr::array offset = upload({10, 20});
  const auto inner = cr::compile([](const cr::expr& a) { return a * a; });
  const auto outer =
      cr::compile([&](const cr::expr& a) { return std::tuple(inner(a) + offset, a); });
  outer(upload({0, 0}));
  offset += 1;
  const auto [shifted, same] = outer(upload({1, 2}));
  EXPECT_TRUE(all_close(shifted, doubles{11, 24}));
  EXPECT_TRUE(all_close(same, doubles{1, 2}));
}

TEST(Compile, RefusesToReadTracedValues) {
  const auto peek = cr::compile([](const cr::expr& a) { return a * cr::sum(a).item<float>(); });
  EXPECT_TRUE(fails_with([&] { peek(upload({1, 2})); }, "has no values yet"));
}

struct fibonacci {
  cr::array a;
  cr::array b;
};

fibonacci next_pair(const fibonacci& s) { return {.a = s.b, .b = s.a + s.b}; }

TEST(Iterate, SmallLoopsStopAtTheExactStep) {
  const fibonacci start{upload({0, 0}), upload({1, 2})};
  for (const auto& [limit, steps] : {std::pair{0, 0}, {1, 1}, {55, 10}, {89, 11}, {6765, 20}}) {
    const int least = limit;
    const auto end =
        cr::iterate(start, next_pair, [&](const fibonacci& s) { return s.a(0) >= least; });
    EXPECT_TRUE(end.stopped);
    EXPECT_EQ(end.steps, steps);
    EXPECT_TRUE(all_close(end.a, doubles{1.0 * limit, 2.0 * limit}));
  }
  EXPECT_TRUE(all_close(start.b, doubles{1, 2}));
}

TEST(Iterate, EndsAtMaxStepsWithFewWaits) {
  const auto add_one = [](const cr::array& x) { return x + 1; };
  const auto never = [](const cr::array& x) { return cr::sum(x) < 0; };
  cr::iterated<cr::array> end;
  const cr::counters moved =
      counted([&] { end = cr::iterate(upload({0, 5}), add_one, never, {.max_steps = 301}); });
  EXPECT_FALSE(end.stopped);
  EXPECT_EQ(end.steps, 301);
  EXPECT_LT(moved.waits, 30);
  EXPECT_TRUE(all_close(end, doubles{301, 306}));
}

TEST(Iterate, TakesSeveralSumsInOneKernel) {
  const auto end = cr::iterate(
      upload(doubles(900, 1)), [](const cr::array& x) { return x + 1; },
      [](const cr::array& x) { return cr::norm(x) > 100; });
  EXPECT_EQ(end.steps, 3);
}

TEST(Iterate, WritesSlicesOfItsState) {
  const auto shift = [](cr::array x) {
    x.set({cr::slice{1}}, x(cr::slice{0, -1}));
    return x;
  };
  const auto end =
      cr::iterate(upload({1, 0, 0, 0, 0}), shift, [](const cr::array& x) { return x(3) > 0; });
  EXPECT_EQ(end.steps, 3);
  EXPECT_TRUE(all_close(end, doubles{1, 1, 1, 1, 0}));
}

TEST(Iterate, RefusesAStepThatChangesTheForm) {
  const auto shorten = [](const cr::array& x) { return x(cr::slice{1}); };
  const auto stop = [](const cr::array& x) { return x(0) > 0; };
  EXPECT_TRUE(fails_with([&] { cr::iterate(upload({0, 0}), shorten, stop); },
                         "turns f32 (2,) into f32 (1,)"));
}

struct cg_state {
  cr::array x, r, p, rho;
};

TEST(Iterate, ConjugateGradientsTakeThreeLaunchesAStep) {
  const doubles diagonal = random_values(50000, 1, 1, 4);
  const cr::array d = upload(diagonal);
  const cr::array b = cr::ones_like(d);
  const auto step = [&](const cg_state& s) -> cg_state {
    const cr::expr q = d * s.p;
    const cr::expr alpha = s.rho / cr::vdot(s.p, q);
    const cr::expr r = s.r - alpha * q;
    const cr::expr rho = cr::vdot(r, r);
    return {.x = s.x + alpha * s.p, .r = r, .p = r + (rho / s.rho) * s.p, .rho = rho};
  };
  const cg_state start{cr::zeros_like(d), b, b, cr::vdot(b, b)};
  const auto run = [&](std::int64_t steps) {
    return cr::iterate(start, step, [](const cg_state& s) { return s.rho < 1e-10; },
                       {.max_steps = steps});
  };
  EXPECT_EQ(counted([&] { run(5); }).launches - counted([&] { run(4); }).launches, 3);
  doubles expected;
  for (const double entry : diagonal) expected.push_back(1 / entry);
  EXPECT_TRUE(all_close(run(100).x, expected, 1e-5));
}

}  // namespace
