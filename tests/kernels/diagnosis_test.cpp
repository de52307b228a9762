#include "runtime/diagnosis.hpp"

#include <nlohmann/json.hpp>

#include "claret/program.hpp"
#include "support/support.hpp"

namespace {

using namespace support;
using testing::HasSubstr;
using testing::StartsWith;

// What the drivers said of the kernels in logs/sources.txt.
class DriverLog : public testing::TestWithParam<std::string> {
 public:
  static cr::build_report report(const std::string& name) {
    return cr::detail::diagnose(section(GetParam(), name), section("sources", name), "");
  }

  void SetUp() override {
    if (!std::filesystem::exists(CLARET_LOGS)) GTEST_SKIP() << "the source tree is not here";
  }

 private:
  static std::string section(const std::string& file, const std::string& name) {
    const std::string text = read_file(std::filesystem::path(CLARET_LOGS) / (file + ".txt"));
    const std::size_t start = text.find('\n', text.find("=== " + name)) + 1;
    return text.substr(start, text.find("\n=== ", start - 1) - start);
  }
};

INSTANTIATE_TEST_SUITE_P(Captured, DriverLog,
                         testing::Values("pocl", "intel", "oclgrind", "nvidia"),
                         [](const auto& driver) { return driver.param; });

TEST_P(DriverLog, AMissingWidthGetsAHint) {
  EXPECT_STREQ(
      cr::build_error(report("missing")).what(),
      "your kernel does not build:\n"
      "missing.cl:7:3: error: use of undeclared identifier 'To8'\n"
      "  To8 v = WIDEN(vload8(i, x));\n"
      "  ^\n"
      "hint: To, To2, To4 are defined, but To8 is not. Add -D To8=float8; a type parameter "
      "would bring every width\n"
      "and 1 more error");
}

TEST_P(DriverLog, Half4WithFloatImageFunctionsGetsAHint) {
  EXPECT_EQ(report("half_write").line, 4);
  EXPECT_THAT(report("half_write").hint, HasSubstr("read_imageh"));
}

TEST_P(DriverLog, RepeatsAndCandidatesAreFolded) {
  EXPECT_STREQ(cr::build_error(report("overload")).what(),
               "your kernel does not build:\n"
               "overload.cl:2:10: error: no matching function for call to 'fmax'\n"
               "  x[0] = fmax(x[0], y[0]);\n"
               "         ^\n"
               "and 1 more error");
}

TEST_P(DriverLog, AnErrorInAMacroPointsAtItsUse) {
  EXPECT_THAT(cr::build_error(report("macro")).what(),
              testing::EndsWith("'factor'\n\tx[0] = TWICE(x[0]);\n\t       ^"));
}

TEST_P(DriverLog, ALinkErrorNamesTheFunction) {
  if (GetParam() == "oclgrind") GTEST_SKIP() << "it finds a missing function only when it runs";
  EXPECT_THAT(report("link").message, HasSubstr("helper"));
  EXPECT_EQ(report("link").line, 0);
}

cr::build_report failure_of(const std::function<void()>& build) {
  try {
    build();
  } catch (const cr::build_error& problem) {
    return problem.report();
  }
  throw std::logic_error("it builds");
}

TEST(Diagnosis, FindsTheLineInAnIncludedFile) {
  const temporary_folder folder;
  folder.write("skipped.h", "1\n2\n3\n");
  const auto header = folder.write("gain.h",
                                   "#if 0\n#include \"skipped.h\"\n#endif\n"
                                   "float amplify(float x) { return x * GAIN; }\n");
  const auto file = folder.write("k.cl", "\n#include \"gain.h\"\n");
  const cr::build_report report = failure_of(
      [&] { cr::program::from_file(file, {.types = {{"T", cr::dtype::f32}}, .flags = "-DX"}); });
  EXPECT_EQ(report.file, header);
  EXPECT_EQ(std::pair(report.line, report.column), std::pair(4, 37));
  EXPECT_EQ(report.hint, "GAIN looks like a macro. Is a -D GAIN=... missing?");
  EXPECT_THAT(report.log, HasSubstr("GAIN"));
  EXPECT_THAT(report.source, HasSubstr("#define T4 float4"));
  EXPECT_THAT(report.options, StartsWith("-DX"));
}

TEST(Diagnosis, ReportsAMissingIncludeAndFollowsLineDirectives) {
  const cr::build_report report = failure_of(
      [] { cr::program::from_source("\n#line 70 \"made.cl\"\n\n#include \"absent.h\"\n"); });
  EXPECT_EQ(report.file + ':' + std::to_string(report.line), "made.cl:71");
  EXPECT_THAT(report.message, HasSubstr("\"absent.h\" is not found"));
}

TEST(Diagnosis, FindsTheLineOfAMisspeltFunction) {
  const cr::build_report report =
      failure_of([] { cr::program::from_source("kernel void f() {\n  misspelt();\n}"); });
  EXPECT_THAT(report.message, HasSubstr("misspelt"));
  EXPECT_EQ(report.line, 2);
}

TEST(Diagnosis, SaysWhenTheKernelIsClarets) {
  const cr::build_report report =
      cr::detail::diagnose("<kernel>:2:1: error: expected expression", "first\nsecond\n", "");
  EXPECT_EQ(report.source_line, "second");
  EXPECT_THAT(cr::build_error(report).what(), StartsWith("a kernel of claret's own"));
}

TEST(Diagnosis, ExplainsNvidiasRefusalOfAKernelWithoutParameters) {
  const auto hint_for = [](const std::string& complaint) {
    const std::string log = "ptxas application ptx input, line 27; fatal   : " + complaint;
    const std::string source = cr::detail::origin_mark("bare.cl", 1) + "kernel void bare() {}\n";
    return cr::detail::diagnose(log, source, "").hint;
  };
  EXPECT_THAT(hint_for("Parsing error near '}': syntax error"), HasSubstr("without parameters"));
  EXPECT_EQ(hint_for("Unresolved extern function 'missing'"), "");
}

TEST(Check, PrintsSignaturesOrTheFirstError) {
  const temporary_folder folder;
  const std::string file =
      folder.write("fill.cl", "__kernel void fill(__global T* x) {\n  x[0] = VALUE;\n}\n");
  const process_result good = run_cli({"check", file, "-D", "VALUE=1", "-T", "T=i16"});
  EXPECT_EQ(good.status, 0);
  EXPECT_THAT(good.out, HasSubstr("fill(__global short* x)\n  work-groups of up to "));

  const process_result bad = run_cli({"check", file, "-DT=int"});
  EXPECT_EQ(bad.status, 1);
  EXPECT_THAT(bad.err, HasSubstr("fill.cl:2:10: error: use of undeclared identifier 'VALUE'"));

  const process_result document = run_cli({"check", file, "-DT=int", "--json"});
  EXPECT_EQ(document.status, 1);
  EXPECT_EQ(nlohmann::json::parse(document.out)["error"]["line"], 2);

  EXPECT_EQ(run_cli({"check", file + ".absent"}).status, 2);
}

}  // namespace
