// Runs bare_program.cpp, which starts at the runtime's own entry point.
#include "runtime/support/units.h"

#include <filesystem>
#include <gtest/gtest.h>
#include <unistd.h>

namespace glen::runtime {
namespace {

using testing::ExitedWithCode;

template <typename... Arguments>
void runBareProgram(Arguments... arguments) {
  dup2(STDERR_FILENO, STDOUT_FILENO);
  execl(GLEN_BARE_PROGRAM, "bare", arguments..., nullptr);
}

TEST(StartDeathTest, RunsConstructorsThenMainAndAllocatesNothingItself) {
  EXPECT_EXIT(runBareProgram(), ExitedWithCode(3),
              "^constructed\nchecks: bounds=0 generation=0 allocations=0\n$");
}

TEST(StartDeathTest, PassesArguments) {
  EXPECT_EXIT(runBareProgram("one"), ExitedWithCode(3), "^constructed\none\n.*allocations=1\n$");
}

TEST(StartDeathTest, ReportsLeaks) {
  EXPECT_EXIT(runBareProgram("one", "two", "three"), ExitedWithCode(102),
              "three\nleak: 2 cells were never freed\n");
}

TEST(Start, ProgramIsSmall) {
  EXPECT_LT(std::filesystem::file_size(GLEN_SMALLEST_PROGRAM), 28 * Kibibyte);
}

} // namespace
} // namespace glen::runtime
