#include "runtime/io/descriptors.h"
#include "runtime/library.h"
#include "tests/unit/runtime/generated_code.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <poll.h>
#include <pty.h>
#include <thread>

namespace glen::runtime {
namespace {

using namespace std::string_literals;
using testing::ExitedWithCode;

std::string readRest(int descriptor) {
  int32_t status = -1;
  const Text text(glen_read_rest_of_file(descriptor, &status));
  EXPECT_EQ(status, 0);
  return text.string();
}

class Files : public testing::Test {
protected:
  void SetUp() override { ASSERT_TRUE(mkdtemp(folder_.data())); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  Text path(const std::string& name) const { return Text(folder_ + "/" + name); }

  void write(const std::string& name, OpenMode mode, std::string_view bytes) const {
    const int32_t descriptor = glen_open_file(path(name), mode);
    EXPECT_EQ(glen_write_file(descriptor, bytes.data(), bytes.size()), 0);
    EXPECT_EQ(glen_close_file(descriptor), 0);
  }

private:
  std::string folder_ = testing::TempDir() + "glen-files-XXXXXX";
};

TEST_F(Files, ReplacesAppendsAndReads) {
  write("log", OpenMode::Replace, "a longer first text");
  write("log", OpenMode::Replace, "one");
  write("log", OpenMode::Append, " two");
  const int32_t descriptor = glen_open_file(path("log"), OpenMode::Read);
  std::array<char, 2> start;
  EXPECT_EQ(glen_read_file(descriptor, start.data(), start.size()), 2);
  EXPECT_EQ(readRest(descriptor), "e two");
  glen_close_file(descriptor);
}

TEST_F(Files, ReportsWhyAPathIsRefused) {
  write("a", OpenMode::Replace, "");
  EXPECT_EQ(glen_open_file(path("missing"), OpenMode::Read), -ENOENT);
  EXPECT_EQ(glen_open_file(path("a\0b"s), OpenMode::Read), -EINVAL);
  EXPECT_EQ(glen_open_file(path(std::string(5000, 'a')), OpenMode::Read), -ENAMETOOLONG);
  EXPECT_EQ(Text(glen_describe_failure(-ENOENT)).string(), "No such file or directory");
}

TEST_F(Files, ManagesDirectories) {
  EXPECT_EQ(glen_make_directory(path("nest")), 0);
  write("egg", OpenMode::Replace, "");
  EXPECT_EQ(glen_rename_path(path("egg"), path("nest/egg")), 0);
  EXPECT_EQ(glen_path_kind(path("nest")), PathKind::Directory);
  EXPECT_EQ(glen_path_kind(path("nest/egg")), PathKind::Other);
  EXPECT_EQ(glen_path_kind(path("egg")), PathKind::Missing);
  int32_t status = -1;
  EXPECT_EQ(Text(glen_list_directory(path("nest"), &status)).string(), "egg\0"s);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(glen_remove_path(path("nest")), -ENOTEMPTY);
  EXPECT_EQ(glen_remove_path(path("nest/egg")), 0);
}

TEST_F(Files, StandardInputMixesBytesLinesAndTheRest) {
  const std::string longLine = std::string(100'000, 'x') + "\n";
  write("input", OpenMode::Replace, "\xFFone\n" + longLine + "rest\nof it");
  dup2(glen_open_file(path("input"), OpenMode::Read), STDIN_FILENO);
  EXPECT_EQ(glen_read_input_byte(), 0xFF);
  EXPECT_EQ(Text(glen_read_input_line()).string(), "one\n");
  EXPECT_EQ(Text(glen_read_input_line()).string(), longLine);
  EXPECT_EQ(Text(glen_read_all_input()).string(), "rest\nof it");
  EXPECT_EQ(Text(glen_read_input_line()).string(), "");
  EXPECT_EQ(glen_read_input_byte(), -1);
}

TEST(Descriptors, NonBlockingPipeCarriesEverything) {
  std::array<int, 2> ends;
  ASSERT_EQ(pipe2(ends.data(), O_NONBLOCK), 0);
  const std::string sent(1'000'000, 'x');
  const std::jthread writer([&] {
    EXPECT_EQ(writeAll(ends[1], sent), 0);
    close(ends[1]);
  });
  EXPECT_EQ(readRest(ends[0]), sent);
  close(ends[0]);
}

TEST(Environment, TellsAnEmptyVariableFromAMissingOne) {
  setenv("GLEN_TEST_EMPTY", "", 1);
  bool isSet = false;
  EXPECT_EQ(Text(glen_environment_variable(Text("GLEN_TEST_EMPTY"), &isSet)).string(), "");
  EXPECT_TRUE(isSet);
  EXPECT_EQ(Text(glen_environment_variable(Text("GLEN_TEST_MISSING"), &isSet)).string(), "");
  EXPECT_FALSE(isSet);
}

void printAndExit(int descriptor) {
  dup2(descriptor, STDOUT_FILENO);
  glen_print(Text("out"), true);
  glen_exit(0);
}

void printToClosedPipe() {
  std::signal(SIGPIPE, SIG_IGN);
  std::array<int, 2> ends;
  pipe(ends.data());
  close(ends[0]);
  printAndExit(ends[1]);
}

void printThenTrap() {
  dup2(STDERR_FILENO, STDOUT_FILENO);
  glen_print(Text("first"), true);
  glen_print_error(Text("second"), true);
  glen_print(Text("third"), true);
  glen_trap_bounds(-3, 2, TestSite);
}

/// Exits with zero if a line reaches a terminal without a flush.
void printToTerminal() {
  int screen = 0;
  int terminal = 0;
  openpty(&screen, &terminal, nullptr, nullptr, nullptr);
  dup2(terminal, STDOUT_FILENO);
  glen_print(Text("line"), true);
  pollfd request = {.fd = screen, .events = POLLIN};
  _exit(poll(&request, 1, 5000) == 1 ? 0 : 1);
}

TEST(OutputDeathTest, IsFlushedAtExit) {
  EXPECT_EXIT(printAndExit(STDERR_FILENO), ExitedWithCode(0), "^out\nchecks: ");
}

TEST(OutputDeathTest, FailedWriteIsNotSuccess) {
  EXPECT_EXIT(printAndExit(open("/dev/full", O_WRONLY)), ExitedWithCode(1),
              "cannot write to standard output: No space left");
}

TEST(OutputDeathTest, ClosedPipeEndsQuietly) {
  EXPECT_EXIT(printToClosedPipe(), ExitedWithCode(128 + SIGPIPE), "^$");
}

TEST(OutputDeathTest, TerminalIsFlushedByLine) {
  EXPECT_EXIT(printToTerminal(), ExitedWithCode(0), "");
}

TEST(OutputDeathTest, TrapFollowsEarlierOutput) {
  EXPECT_EXIT(printThenTrap(), ExitedWithCode(abi::TrapStatus),
              "^first\nsecond\nthird\n"
              "main.glen:12:5: trap\\[bounds\\]: index -3 is out of bounds for length 2\n$");
}

} // namespace
} // namespace glen::runtime
