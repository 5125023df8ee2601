#include "support/write_file.h"

#include "support/refusal.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <unistd.h>

namespace glen {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeAll(llvm::raw_fd_ostream&& out, StringRef contents) {
  (out << contents).flush();
  std::error_code error = out.error();
  out.clear_error();
  return error;
}

std::error_code writeInPlace(const std::string& path, StringRef contents) {
  int descriptor = -1;
  if (std::error_code error = fs::openFileForWrite(path, descriptor)) return error;
  return writeAll(llvm::raw_fd_ostream(descriptor, /*shouldClose=*/true), contents);
}

std::error_code writeBeside(const std::string& path, StringRef contents, fs::perms permissions) {
  // The model of a temporary file's name would take a `%` in the folder's for a random digit.
  llvm::SmallString<128> name(llvm::sys::path::parent_path(path));
  llvm::SmallString<32> last;
  fs::createUniquePath(".glen-%%%%%%%%%%%%", last, /*MakeAbsolute=*/false);
  llvm::sys::path::append(name, last);
  llvm::sys::RemoveFileOnSignal(name);
  int descriptor = -1;
  std::error_code error = fs::openFileForWrite(name, descriptor, fs::CD_CreateNew);
  if (error) return error;
  error = writeAll(llvm::raw_fd_ostream(descriptor, /*shouldClose=*/true), contents);
  if (!error) error = fs::setPermissions(name, permissions);
  if (!error) error = fs::rename(name, path);
  if (error) unlink(name.c_str());
  llvm::sys::DontRemoveFileOnSignal(name);
  return error;
}

} // namespace

void replaceFile(const std::string& path, StringRef contents, fs::perms permissions) {
  bool isDevice = fs::exists(path) && !fs::is_regular_file(path);
  std::error_code error =
      isDevice ? writeInPlace(path, contents) : writeBeside(path, contents, permissions);
  if (error) refuseWriting(path, error);
}

fs::perms afterUmask(fs::perms permissions) {
  return permissions & ~static_cast<fs::perms>(fs::getUmask());
}

void refuseWriting(StringRef path, std::error_code error) {
  throw Refusal(format("cannot write `{0}`: {1}", path, error.message()));
}

} // namespace glen
