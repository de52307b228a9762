#include <nlohmann/json.hpp>

#include "claret/npy.hpp"
#include "models.hpp"

namespace {

using support::all_close;
using support::fails_with;
using support::relative_error;
using support::upload;
using testing::ElementsAre;
using testing::HasSubstr;

class Model : public testing::Test {
 protected:
  cr::onnx::model load(const std::string& graph, const std::vector<support::weights>& weights = {},
                       const cr::onnx::options& options = {}) const {
    return cr::onnx::model(support::write_model(folder, graph, weights), options);
  }

  testing::AssertionResult refuses(const std::string& nodes, const std::string& words,
                                   const std::vector<support::weights>& weights = {}) const {
    return fails_with([&] { load("(float[2] x) => (float[2] y) {" + nodes + "}", weights); },
                      words);
  }

  // Two convolutions with batch normalisation, SiLU and a residual, and a flattening by Shape.
  cr::onnx::model block(const cr::onnx::options& options = {}) const {
    return load(R"((float[N, 8, 6, 6] x) => (float[N, 288] y) {
      a = Conv <pads = [1, 1, 1, 1], group = 8> (x, depthwise)
      b = BatchNormalization (a, scale, shift, mean, variance)
      c = Sigmoid (b)
      d = Mul (b, c)
      e = Conv <pads = [1, 1, 1, 1]> (d, dense, shift)
      f = Add (e, d)
      g = Relu (f)
      h = Conv <pads = [1, 1, 1, 1]> (g, dense)
      i = Transpose <perm = [0, 2, 3, 1]> (h)
      batch = Shape <end = 1> (i)
      rest = Constant <value_ints = [-1]> ()
      shape = Concat <axis = 0> (batch, rest)
      y = Reshape (i, shape) })",
                {{"depthwise", {8, 1, 3, 3}},
                 {"dense", {8, 8, 3, 3}},
                 {"scale", {8}},
                 {"shift", {8}},
                 {"mean", {8}},
                 {"variance", {8}, 1, 2}},
                options);
  }

  support::temporary_folder folder;
  cr::array images = upload(support::random_values(576), {2, 8, 6, 6});
};

TEST_F(Model, CostsOneKernelForEachConvolution) {
  const cr::onnx::model net = block();
  net.run({{"x", images}});
  const cr::counters warm = support::counted([&] { net.run({{"x", images}}); });
  EXPECT_EQ(warm.launches, 3);
  EXPECT_EQ(warm.builds + warm.allocations + warm.waits, 0);
  EXPECT_THAT(
      net.inspect({{"x", images}}).at(0).labels,
      testing::IsSupersetOf({"Conv 'a' with BatchNormalization 'b'", "Sigmoid 'c'", "Mul 'd'"}));
}

TEST_F(Model, ABatchEqualsItsSamples) {
  const cr::onnx::model net = block();
  const cr::array second = cr::copy(images(cr::slice{1, 2}));
  EXPECT_LE(
      relative_error(net.run({{"x", second}})["y"], net.run({{"x", images}})[0](cr::slice{1, 2})),
      1e-6);
}

TEST_F(Model, FoldedBatchNormalisationEqualsTheUnfolded) {
  cr::onnx::options options;
  options.operators.add("ai.onnx", "BatchNormalization", [](const auto& /*node*/, const auto& in) {
    const auto channels = [&](int index) { return cr::reshape(in[index], {8, 1, 1}); };
    return std::vector{((in[0] - channels(3)) / cr::sqrt(channels(4) + 1e-5) * channels(1)) +
                       channels(2)};
  });
  EXPECT_LE(relative_error(block().run({{"x", images}})[0], block(options).run({{"x", images}})[0]),
            1e-5);
}

TEST_F(Model, ASumOfTwoConvolutionsKeepsBothBiases) {
  const auto with = [&](const std::string& sum) {
    return load(
        "(float[2, 8, 6, 6] x) => (float[2, 8, 6, 6] y) { a = Conv (x, v, p) b = Conv (x, w, q) y "
        "= " +
            sum + " (a, b) }",
        {{"v", {8, 8, 1, 1}}, {"w", {8, 8, 1, 1}}, {"p", {8}}, {"q", {8}}});
  };
  EXPECT_LE(
      relative_error(with("Add").run({{"x", images}})[0], with("Sum").run({{"x", images}})[0]),
      1e-6);
}

TEST_F(Model, HalfStorageCostsOnlyTheInputsConversion) {
  const cr::onnx::model net = block({.precision = cr::precision::normal});
  const double error = relative_error(net.run({{"x", images}})[0], block().run({{"x", images}})[0]);
  EXPECT_GT(error, 1e-5);
  EXPECT_LE(error, 5e-3);
  EXPECT_LE(net.inspect({{"x", images}}).size(), 4);
}

TEST_F(Model, LowPrecisionComputesInF16WhereTheDeviceCan) {
  const auto product_in = [&](cr::precision mode) {
    const cr::array x = upload(support::random_values(1280), {20, 64});
    return load("(float[20, 64] x) => (float[20, 32] y) { y = MatMul (x, w) }", {{"w", {64, 32}}},
                {.precision = mode})
        .run({{"x", x}})[0];
  };
  const double change =
      relative_error(product_in(cr::precision::low), product_in(cr::precision::normal));
  EXPECT_EQ(change > 0, cr::default_device().info().has_extension("cl_khr_fp16"));
  EXPECT_LE(change, 5e-3);
}

TEST_F(Model, ShapesMayDependOnValues) {
  const cr::onnx::model net =
      load("(float[4] x) => (int64[1, K] y) { r = Relu (x) y = NonZero (r) }");
  EXPECT_TRUE(all_close(net.run({{"x", upload({1, -1, 0, 2})}})[0], {0, 3}));
  EXPECT_TRUE(all_close(net.run({{"x", upload({-1, 1, 0, 0})}})[0], support::doubles{1}));
}

TEST_F(Model, RefusesWrongInputs) {
  const cr::onnx::model net = load("(float[N, 2] x) => (float[N, 2] y) { y = Neg (x) }");
  const cr::array x = upload({1, 2}, {1, 2});
  EXPECT_TRUE(fails_with([&] { net.run({{"z", x}}); }, "no input 'z'; it has 'x'"));
  EXPECT_TRUE(fails_with([&] { net.run({}); }, "'x' is missing"));
  EXPECT_TRUE(fails_with([&] { net.run({{"x", cr::transpose(x)}}); }, "shape (N, 2), not (2, 1)"));
  EXPECT_TRUE(fails_with([&] { net.run({{"x", x > 0}}); }, "must be of f32"));
  EXPECT_TRUE(fails_with([&] { net.run({{"x", x}}).at("z"); }, "no output 'z'"));
}

TEST_F(Model, RefusesBadGraphsAtLoad) {
  EXPECT_TRUE(refuses("a = Det (x) y = my.Odd (a)", "unsupported operators: Det, my.Odd"));
  EXPECT_TRUE(refuses("a = Add (x, y) y = Neg (a)", "cycle"));
  EXPECT_TRUE(refuses("y = Add (x, z)", "nothing defines 'z', which Add 'y' reads"));
  EXPECT_TRUE(refuses("y = Neg (x) y = Abs (x)", "defined twice"));
  EXPECT_TRUE(refuses("y = Add (v, w)", "Add 'y': add", {{"v", {2}}, {"w", {3}}}));
}

TEST_F(Model, ListsUnsupportedAttributesWithTheOperatorsAtLoad) {
  EXPECT_TRUE(refuses(R"(a = Det (x)
                         b = BatchNormalization <training_mode = 1> (a, x, x, x, x)
                         c = Cast <to = 8> (b)
                         y = ScatterND <reduction = "mul"> (c, x, x))",
                      "unsupported operators: BatchNormalization (training is not supported), "
                      "Cast (the element type STRING is not supported), Det, "
                      "ScatterND (the reduction 'mul' is not supported)"));
  EXPECT_TRUE(refuses("y = Cast (x)", "Cast 'y': the attribute 'to' is missing"));
}

TEST_F(Model, DoesNotGuessAtAMisspeltAttribute) {
  EXPECT_TRUE(refuses(R"(y = MaxPool <kernel_shape = [1], auto_pad = "SAME"> (w))",
                      "'auto_pad' is 'SAME', and not one of", {{"w", {1, 1, 2}}}));
  EXPECT_TRUE(refuses(R"(y = DepthToSpace <blocksize = 1, mode = "dcr"> (w))", "'mode' is 'dcr'",
                      {{"w", {1, 1, 1, 2}}}));
}

TEST_F(Model, RefusesEveryTruncationOfAFile) {
  const std::string whole = support::read_file(support::write_model(
      folder, "(float[2] x) => (float[2] y) { y = Add (x, w) }", {{"w", {2}}}));
  const std::size_t graph_end = whole.rfind('y', whole.rfind("my"));  // Only opsets follow.
  for (std::size_t length = 0; length < graph_end; ++length)
    EXPECT_THROW(cr::onnx::model(folder.write("cut.onnx", whole.substr(0, length))),
                 cr::input_error);
}

TEST_F(Model, ReadsWeightsFromItsOwnFolderOnly) {
  const std::array numbers{3.0F, 5.0F};
  const std::string bytes(reinterpret_cast<const char*>(numbers.data()), sizeof numbers);
  folder.write("w.bin", bytes);
  const cr::onnx::model net =
      load("(float[2] x) => (float[2] y) { y = Add (x, w) }", {{"w", {2}, 0, 0, "w.bin"}});
  EXPECT_TRUE(all_close(net.run({{"x", upload({1, 2})}})[0], {4, 7}));

  const support::temporary_folder other;
  const std::filesystem::path outside = other.write("w.bin", bytes);
  std::filesystem::create_symlink(outside, folder.path() / "link.bin");
  for (const std::string location :
       {outside, outside.lexically_relative(folder.path()), {"link.bin"}})
    EXPECT_TRUE(
        refuses("y = Add (x, w)", "outside the model's folder", {{"w", {2}, 0, 0, location}}));
  EXPECT_TRUE(refuses("y = Add (x, w)", "does not hold the 12 bytes", {{"w", {3}, 0, 0, "w.bin"}}));
}

class CustomKernel : public Model {
 protected:
  cr::array run(const std::string& body) const {
    cr::onnx::options options{.precision = cr::precision::normal};
    options.operators.add(
        "my", "Ramp",
        {.source = "__kernel void ramp(__global const T* x, __global T* y, float step) {"
                   "  const size_t i = get_global_id(0);" +
                   body + "}",
         .name = "ramp",
         .launch =
             [](const cr::onnx::node& op, const auto& /*shapes*/) {
               return cr::onnx::kernel_launch{{.global = {8}}, {op.real("step")}};
             },
         .layout = cr::channel_order::nchwc4});
    return load("(float[1, 3, 1, 2] x) => (float[1, 3, 1, 2] y) { y = my.Ramp <step = 10.0> (x) }",
                {}, options)
        .run({{"x", upload({1, 2, 3, 4, 5, 6}, {1, 3, 1, 2})}})[0];
  }
};

TEST_F(CustomKernel, GetsItsLayoutTypeAndAttributes) {
  const cr::array y = run("store_T(load_T(i, x) + step * i + 100 * T_BYTES, i, y);");
  EXPECT_EQ(y.dtype(), cr::dtype::f32);
  EXPECT_TRUE(all_close(y, {201, 242, 213, 254, 225, 266}));
}

TEST_F(CustomKernel, IsNamedWhenItDoesNotBuild) {
  EXPECT_TRUE(fails_with([&] { run("y[i] = missing;"); }, "custom kernel 'ramp' of Ramp 'y'"));
}

TEST_F(Model, TheCommandGivesTextFilesTheDeclaredTypes) {
  const std::string model = support::write_model(
      folder, "(int32[2] places, float[2] x) => (float[2] y) { y = Gather (x, places) }");
  const std::string x =
      folder.write("x.mtx", "%%MatrixMarket matrix array real general\n2 1\n0.5\n-2\n");
  const auto run_with = [&](const std::string& places) {
    const std::string named = "places=" + folder.write("places.txt", places).string();
    return support::run_cli({"run", model, "-i", x, "-i", named, "-o", folder.path()});
  };
  ASSERT_EQ(run_with("1\n0\n").status, 0);
  EXPECT_TRUE(all_close(cr::read_npy(folder.path() / "output_0.npy"), {-2, 0.5}));
  EXPECT_THAT(run_with("1\n0.5\n").err, HasSubstr("the input 'places' of i32 cannot hold"));
}

TEST_F(Model, TheCommandRunsFilesAndPlugins) {
  const std::string model =
      support::write_model(folder, "(float[2] x) => (float[2] y) { y = Neg (x) }");
  const std::string input = folder.path() / "x.npy";
  cr::write_npy(input, upload({1, -2}));
  const auto run = support::run_cli(
      {"run", model, "-i", "x=" + input, "-o", folder.path() / "out", "--profile", "--json"});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_TRUE(all_close(cr::read_npy(folder.path() / "out/output_0.npy"), {-1, 2}));
  const auto kernel = nlohmann::json::parse(run.out)["kernels"].at(0);
  EXPECT_THAT(kernel["nodes"], ElementsAre("Neg 'y'"));
  EXPECT_GT(kernel["seconds"], 0);
  EXPECT_EQ(support::run_cli({"run", model}).status, 2);
  EXPECT_EQ(support::run_cli({"run", model, "-i", input, "--precision", "best"}).status, 2);
  EXPECT_EQ(support::run_cli({"run", model, "-i", input, "--plugin", input}).status, 2);
  const std::string example = EXAMPLE_DIR "/normalize.onnx";
  EXPECT_THAT(support::run_cli({"run", example, "--plugin", PLUGIN, "--explain"}).out,
              HasSubstr("instance_norm"));
}

}  // namespace
