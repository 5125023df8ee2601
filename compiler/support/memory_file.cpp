#include "support/memory_file.h"

#include "support/refusal.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"

#include <sys/mman.h>
#include <unistd.h>

namespace glen {
namespace {

[[noreturn]] void refuse(const std::string& reason) {
  throw Refusal(format("cannot use a temporary file: {0}", reason));
}

} // namespace

MemoryFile::MemoryFile(StringRef contents) : descriptor_(memfd_create("glen", MFD_CLOEXEC)) {
  if (descriptor_ < 0) refuse(llvm::sys::StrError());
  llvm::raw_fd_ostream out(descriptor_, /*shouldClose=*/false, /*unbuffered=*/true);
  out << contents;
  std::error_code error = out.error();
  out.clear_error();
  if (error) refuse(error.message());
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::pathForOthers() const {
  return format("/proc/{0}/fd/{1}", getpid(), descriptor_);
}

std::string MemoryFile::read() const {
  auto contents = llvm::MemoryBuffer::getFile(path());
  if (!contents) refuse(contents.getError().message());
  return (*contents)->getBuffer().str();
}

} // namespace glen
