#include "tools/source_files.h"

#include "sema/load/loader.h"
#include "support/limits.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace glen::tools {
namespace {

namespace fs = llvm::sys::fs;

void check(std::error_code error, StringRef path) {
  if (error) throw Refusal(format("cannot read `{0}`: {1}", path, error.message()));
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
  check(error, folder);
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
  check(fs::status(path, status), path);
  if (!fs::is_regular_file(status)) throw Refusal(format("`{0}` is not a regular file", path));
  if (status.getSize() > limits::FileBytes)
    throw Refusal(format("`{0}` is larger than {1} MB", path, limits::FileBytes >> 20));
  auto contents = llvm::MemoryBuffer::getFile(path);
  check(contents.getError(), path);
  return (*contents)->getBuffer().str();
}

} // namespace glen::tools
