#include "support/write_file.h"

#include "support/refusal.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <fcntl.h>
#include <unistd.h>

namespace glen {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeAll(int descriptor, StringRef contents) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false);
  (out << contents).flush();
  std::error_code error = out.error();
  out.clear_error();
  return error;
}

std::error_code writeInPlace(const std::string& path, StringRef contents) {
  int descriptor = -1;
  if (std::error_code error = fs::openFileForWrite(path, descriptor)) return error;
  std::error_code error = writeAll(descriptor, contents);
  close(descriptor);
  return error;
}

/// `finish` gets the full file's descriptor, before the file takes the place of `path`.
std::error_code writeBeside(StringRef path, StringRef contents,
                            llvm::function_ref<std::error_code(int)> finish) {
  // The model of a temporary file's name would take a `%` in the folder's for a random digit.
  llvm::SmallString<128> name(llvm::sys::path::parent_path(path));
  llvm::SmallString<32> last;
  fs::createUniquePath(".glen-%%%%%%%%%%%%", last, /*MakeAbsolute=*/false);
  llvm::sys::path::append(name, last);
  llvm::sys::RemoveFileOnSignal(name);
  int descriptor = -1;
  std::error_code error = fs::openFileForWrite(name, descriptor, fs::CD_CreateNew);
  if (error) return error;
  // ext4 writes a file out before it may replace another, unless its space was reserved.
  std::ignore = posix_fallocate(descriptor, 0, static_cast<off_t>(contents.size()));
  error = writeAll(descriptor, contents);
  if (!error) error = finish(descriptor);
  close(descriptor);
  if (!error) error = fs::rename(name, path);
  if (error) unlink(name.c_str());
  llvm::sys::DontRemoveFileOnSignal(name);
  return error;
}

} // namespace

void replaceFile(const std::string& path, StringRef contents, fs::perms permissions) {
  bool isDevice = fs::exists(path) && !fs::is_regular_file(path);
  auto permit = [&](int descriptor) { return fs::setPermissions(descriptor, permissions); };
  std::error_code error =
      isDevice ? writeInPlace(path, contents) : writeBeside(path, contents, permit);
  if (error) refuseWriting(path, error);
}

void createFile(const std::string& path, StringRef contents) {
  auto finish = [](int descriptor) {
    if (fsync(descriptor) != 0) return llvm::errnoAsErrorCode();
    return fs::setPermissions(descriptor, afterUmask(fs::all_read | fs::all_write));
  };
  if (std::error_code error = writeBeside(path, contents, finish)) refuseWriting(path, error);
}

void rewriteFile(const std::string& path, StringRef contents) {
  llvm::SmallString<128> target;
  fs::file_status original;
  auto makeLikeOriginal = [&](int descriptor) {
    // Only a privileged user may give a file away, and for others it is right as it is.
    std::ignore = fs::changeFileOwnership(descriptor, original.getUser(), original.getGroup());
    if (fsync(descriptor) != 0) return llvm::errnoAsErrorCode();
    return fs::setPermissions(descriptor, original.permissions());
  };
  std::error_code error = fs::real_path(path, target);
  if (!error) error = fs::status(target, original);
  if (!error) error = fs::access(target, fs::AccessMode::Write);
  if (!error) error = writeBeside(target, contents, makeLikeOriginal);
  if (error) refuseWriting(path, error);
}

fs::perms afterUmask(fs::perms permissions) {
  return permissions & ~static_cast<fs::perms>(fs::getUmask());
}

void refuseWriting(StringRef path, std::error_code error) {
  throw Refusal(format("cannot write `{0}`: {1}", path, error.message()));
}

} // namespace glen
