// The externs for the standard streams, files, the process and time. They act on the real system.
#include "tests/interpreter/access.h"
#include "tests/interpreter/externs.h"
#include "tests/interpreter/strings.h"
#include "tests/interpreter/tasks.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <chrono>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace glen::interpreter {
namespace {

namespace fs = llvm::sys::fs;

/// The value of a system call, or its negated `errno`.
Value resultOrFailure(int64_t result) { return numberValue(result < 0 ? -errno : result); }

/// C would see only the part before a NUL, which names something else.
bool hasNul(StringRef name) { return name.contains('\0'); }

Value withPath(const ExternCall& call, llvm::function_ref<int(const char*)> systemCall) {
  std::string path = call.text(0);
  return hasNul(path) ? numberValue(-EINVAL) : resultOrFailure(systemCall(path.c_str()));
}

/// Reads standard input up to and including `last`, or to its end.
Value readInputUntil(const ExternCall& call, int last) {
  std::string text;
  for (int byte = std::getchar(); byte != EOF; byte = std::getchar()) {
    call.machine.budget.spendSteps(1);
    text.push_back(static_cast<char>(byte));
    if (byte == last) break;
  }
  return makeString(call.machine, text);
}

void addStreamExterns(ExternTable& table) {
  table["glen_print"] = [](const ExternCall& call) {
    llvm::outs() << call.text(0) << (call.bits(1) ? "\n" : "");
    return Value();
  };
  table["glen_print_bytes"] = [](const ExternCall& call) {
    llvm::outs() << call.text(0);
    return Value();
  };
  table["glen_print_error"] = [](const ExternCall& call) {
    llvm::outs().flush();
    llvm::errs() << call.text(0) << (call.bits(1) ? "\n" : "");
    return Value();
  };
  table["glen_flush"] = [](const ExternCall&) {
    llvm::outs().flush();
    return Value();
  };
  table["glen_read_input_byte"] = [](const ExternCall&) { return numberValue(std::getchar()); };
  table["glen_read_input_line"] = [](const ExternCall& call) { return readInputUntil(call, '\n'); };
  table["glen_read_all_input"] = [](const ExternCall& call) { return readInputUntil(call, EOF); };
}

Value openFile(const ExternCall& call) {
  static constexpr std::array flagsByMode{O_RDONLY, O_WRONLY | O_CREAT | O_TRUNC,
                                          O_WRONLY | O_CREAT | O_APPEND};
  return withPath(call, [&](const char* path) {
    return open(path, flagsByMode.at(call.bits(1)), fs::all_read | fs::all_write);
  });
}

Value readFile(const ExternCall& call) {
  std::string bytes(call.pointer(1).length, '\0');
  ssize_t count = read(static_cast<int>(call.integer(0)), bytes.data(), bytes.size());
  if (count > 0) writeBytes(call.machine, call.pointer(1), StringRef(bytes).take_front(count));
  return resultOrFailure(count);
}

Value readRestOfFile(const ExternCall& call) {
  std::string text;
  std::vector<char> chunk(fs::DefaultReadChunkSize);
  ssize_t count = 0;
  while ((count = read(static_cast<int>(call.integer(0)), chunk.data(), chunk.size())) > 0) {
    call.machine.budget.spendSteps(count);
    text.append(chunk.data(), count);
  }
  store(call.machine, call.pointer(1), resultOrFailure(count));
  return makeString(call.machine, text);
}

Value writeFile(const ExternCall& call) {
  std::string bytes = call.text(1);
  for (StringRef rest = bytes; !rest.empty();) {
    ssize_t count = write(static_cast<int>(call.integer(0)), rest.data(), rest.size());
    if (count < 0) return resultOrFailure(count);
    rest = rest.drop_front(count);
  }
  return numberValue(0);
}

void addFileExterns(ExternTable& table) {
  table["glen_open_file"] = openFile;
  table["glen_close_file"] = [](const ExternCall& call) {
    return resultOrFailure(close(static_cast<int>(call.integer(0))));
  };
  table["glen_read_file"] = readFile;
  table["glen_read_rest_of_file"] = readRestOfFile;
  table["glen_write_file"] = writeFile;
  table["glen_describe_failure"] = [](const ExternCall& call) {
    return makeString(call.machine, std::strerror(static_cast<int>(-call.integer(0))));
  };
}

Value pathKind(const ExternCall& call) {
  enum PathKind : uint8_t { Missing, Directory, Other };
  std::string path = call.text(0);
  fs::file_status status;
  if (hasNul(path) || fs::status(path, status)) return numberValue(Missing);
  return numberValue(fs::is_directory(status) ? Directory : Other);
}

Value listDirectory(const ExternCall& call) {
  std::string path = call.text(0);
  std::string names;
  std::error_code failure = std::make_error_code(std::errc::invalid_argument);
  if (!hasNul(path)) {
    failure.clear();
    for (fs::directory_iterator entry(path, failure), end; !failure && entry != end;
         entry.increment(failure))
      names.append(llvm::sys::path::filename(entry->path())).push_back('\0');
  }
  store(call.machine, call.pointer(1), numberValue(-failure.value()));
  return makeString(call.machine, names);
}

void addPathExterns(ExternTable& table) {
  table["glen_path_kind"] = pathKind;
  table["glen_list_directory"] = listDirectory;
  table["glen_make_directory"] = [](const ExternCall& call) {
    return withPath(call, [](const char* path) { return mkdir(path, fs::all_all); });
  };
  table["glen_remove_path"] = [](const ExternCall& call) {
    return withPath(call, [](const char* path) { return std::remove(path); });
  };
  table["glen_rename_path"] = [](const ExternCall& call) {
    std::string to = call.text(1);
    if (hasNul(to)) return numberValue(-EINVAL);
    return withPath(call, [&](const char* from) { return std::rename(from, to.c_str()); });
  };
}

void addProcessExterns(ExternTable& table) {
  table["glen_argument_count"] = [](const ExternCall& call) {
    return numberValue(call.machine.arguments.size());
  };
  table["glen_argument"] = [](const ExternCall& call) {
    return makeString(call.machine, call.machine.arguments.at(call.bits(0)));
  };
  table["glen_copy_arguments"] = [](const ExternCall& call) {
    for (auto [index, argument] : llvm::enumerate(llvm::drop_begin(call.machine.arguments)))
      store(call.machine, call.pointer(0).advanced(index), makeString(call.machine, argument));
    return Value();
  };
  table["glen_environment_variable"] = [](const ExternCall& call) {
    std::string name = call.text(0);
    const char* value = hasNul(name) ? nullptr : std::getenv(name.c_str());
    store(call.machine, call.pointer(1), numberValue(value != nullptr));
    return makeString(call.machine, value ? value : "");
  };
  table["glen_exit"] = [](const ExternCall& call) -> Value {
    exitProgram(static_cast<int>(call.integer(0)));
  };
}

template <typename Clock>
Value readClock(const ExternCall& /*call*/) {
  return numberValue(std::chrono::nanoseconds(Clock::now().time_since_epoch()).count());
}

void addTimeExterns(ExternTable& table) {
  table["glen_monotonic_nanoseconds"] = readClock<std::chrono::steady_clock>;
  table["glen_unix_nanoseconds"] = readClock<std::chrono::system_clock>;
  table["glen_sleep"] = [](const ExternCall& call) {
    Scheduler::Duration duration(std::max<int64_t>(call.integer(0), 0));
    call.machine.budget.spendSteps(duration / StepDuration);
    waitUntil(call.machine, [] { return false; }, duration);
    return Value();
  };
}

} // namespace

void addSystemExterns(ExternTable& table) {
  addStreamExterns(table);
  addFileExterns(table);
  addPathExterns(table);
  addProcessExterns(table);
  addTimeExterns(table);
}

} // namespace glen::interpreter
