#include "link/lld.h"

#include "support/memory_file.h"
#include "support/refusal.h"

#include "lld/Common/Driver.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/thread.h"

#include <deque>
#include <fcntl.h>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

namespace glen::link {
namespace {

/// Receives the product. lld would map a regular file, and then crash if the disk filled up.
class OutputPipe {
public:
  OutputPipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) throw Refusal(llvm::sys::StrError());
    reader_ = llvm::thread(
        [this] { llvm::cantFail(llvm::sys::fs::readNativeFileToEOF(ends_[0], contents_)); });
  }
  OutputPipe(const OutputPipe&) = delete;
  OutputPipe& operator=(const OutputPipe&) = delete;
  ~OutputPipe() {
    if (reader_.joinable()) finish();
    close(ends_[0]);
  }

  std::string path() const { return format("/proc/self/fd/{0}", ends_[1]); }

  std::string finish() {
    close(ends_[1]);
    reader_.join();
    return contents_.str().str();
  }

private:
  std::array<int, 2> ends_{};
  llvm::SmallString<0> contents_;
  llvm::thread reader_;
};

LinkFailure explain(StringRef log) {
  LinkFailure failure;
  for (StringRef line : llvm::split(log, '\n')) {
    StringRef message = line.split("error: ").second;
    if (failure.message.empty()) failure.message = message;
    if (message.consume_front("undefined symbol: "))
      failure.undefinedSymbols.push_back(message.str());
  }
  return failure;
}

} // namespace

Outcome runLld(ArrayRef<ObjectFile> objects, ArrayRef<std::string> arguments) {
  OutputPipe output;
  std::vector<std::string> words{
      "ld.lld", "--threads=1", "--no-demangle", "--color-diagnostics=never", "-o", output.path()};
  std::deque<MemoryFile> files(objects.begin(), objects.end());
  for (const MemoryFile& file : files) words.push_back(file.path());
  llvm::append_range(words, arguments);
  auto pointers = llvm::map_to_vector(words, [](const std::string& word) { return word.c_str(); });
  std::string log;
  llvm::raw_string_ostream out(log);
  if (lld::lldMain(pointers, out, out, {{lld::Gnu, &lld::elf::link}}).retCode != 0)
    return explain(log);
  return output.finish();
}

} // namespace glen::link
