#include "cli/terminal.hpp"

#include <cmath>

#include "support/support.hpp"

namespace {

TEST(Terminal, PlotsResidualsOnALogarithmicScale) {
  EXPECT_EQ(cr::cli::log_plot(support::doubles{1, 1e-2, 0, NAN, 1e-8}),
            "   1e0 |*  \n"
            "       |   \n"
            "       | * \n"
            "       |   \n"
            "       |   \n"
            "       |   \n"
            "       |   \n"
            "       |   \n"
            "  1e-8 |  *\n"
            "       +--- 5\n");
  EXPECT_EQ(cr::cli::log_plot(support::doubles{1}), "");
}

TEST(Terminal, NamesAnUnknownCommand) {
  const support::process_result run = support::run_cli({"slove", "a.mtx"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, testing::HasSubstr("no command \"slove\""));
}

}  // namespace
