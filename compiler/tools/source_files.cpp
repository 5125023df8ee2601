#include "tools/source_files.h"

#include "sema/loader.h"
#include "support/limits.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <unistd.h>

namespace glen::tools {
namespace {

namespace fs = llvm::sys::fs;

void check(std::error_code error, StringRef verb, StringRef path) {
  if (error) throw Refusal(format("cannot {0} `{1}`: {2}", verb, path, error.message()));
}

void addSourcesUnder(const std::string& folder, std::vector<std::string>& paths) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false), end;
       !error && entry != end; entry.increment(error)) {
    const std::string& path = entry->path();
    if (llvm::sys::path::filename(path).starts_with(".")) continue;
    if (entry->type() == fs::file_type::directory_file)
      addSourcesUnder(path, paths);
    else if (sema::isSourceName(path) && !fs::is_directory(path))
      paths.push_back(path);
  }
  check(error, "read", folder);
}

std::error_code fill(int descriptor, StringRef contents, const fs::file_status& original) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false);
  out << contents;
  out.flush();
  std::error_code error = out.error();
  out.clear_error();
  if (error) return error;
  // Only a privileged user may give a file away, and for others it is right as it is.
  std::ignore = fs::changeFileOwnership(descriptor, original.getUser(), original.getGroup());
  if (fsync(descriptor) != 0) return llvm::errnoAsErrorCode();
  return fs::setPermissions(descriptor, original.permissions());
}

} // namespace

std::vector<std::string> findSources(const std::string& path) {
  if (!fs::is_directory(path)) {
    if (fs::exists(path) && !sema::isSourceName(path))
      throw Refusal(format("`{0}` is not a .glen or .vale file", path));
    return {path};
  }
  std::vector<std::string> paths;
  addSourcesUnder(path, paths);
  if (paths.empty()) throw Refusal(format("the folder `{0}` has no .glen files", path));
  llvm::sort(paths);
  return paths;
}

std::string readSource(const std::string& path) {
  fs::file_status status;
  check(fs::status(path, status), "read", path);
  if (!fs::is_regular_file(status)) throw Refusal(format("`{0}` is not a regular file", path));
  if (status.getSize() > limits::FileBytes)
    throw Refusal(format("`{0}` is larger than {1} MB", path, limits::FileBytes >> 20));
  auto contents = llvm::MemoryBuffer::getFile(path);
  check(contents.getError(), "read", path);
  return (*contents)->getBuffer().str();
}

void replaceSource(const std::string& path, StringRef contents) {
  llvm::SmallString<128> target;
  fs::file_status original;
  check(fs::real_path(path, target), "write", path);
  check(fs::status(target, original), "write", path);
  check(fs::access(target, fs::AccessMode::Write), "write", path);

  // LLVM's temporary files would take a `%` in the folder's name for a place to put a random digit.
  std::string scratch = format("{0}/.glen-XXXXXX", llvm::sys::path::parent_path(target));
  int descriptor = mkstemp(scratch.data());
  if (descriptor < 0) check(llvm::errnoAsErrorCode(), "write", path);
  llvm::sys::RemoveFileOnSignal(scratch);
  std::error_code error = fill(descriptor, contents, original);
  close(descriptor);
  if (!error) error = fs::rename(scratch, target);
  if (error) unlink(scratch.c_str());
  llvm::sys::DontRemoveFileOnSignal(scratch);
  check(error, "write", path);
}

} // namespace glen::tools
