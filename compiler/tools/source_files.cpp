#include "tools/source_files.h"

#include "sema/load/loader.h"
#include "support/limits.h"

#include "link/link.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace glen::tools {
namespace {

namespace fs = llvm::sys::fs;

void check(std::error_code error, StringRef path) {
  if (error) throw Refusal(format("cannot read `{0}`: {1}", path, error.message()));
}

} // namespace

FolderListing listFolder(const std::string& folder) {
  FolderListing listing;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false), end;
       !error && entry != end; entry.increment(error)) {
    std::string path = folder == "." ? entry->path().substr(2) : entry->path();
    if (llvm::sys::path::filename(path).starts_with(".")) continue;
    if (entry->type() == fs::file_type::directory_file)
      listing.folders.push_back(path);
    else if (sema::isSourceName(path) && !fs::is_directory(path))
      listing.sources.push_back(path);
  }
  check(error, folder);
  llvm::sort(listing.sources);
  llvm::sort(listing.folders);
  return listing;
}

std::vector<std::string> sourcesUnder(const std::string& folder) {
  auto [sources, folders] = listFolder(folder);
  for (const std::string& inner : folders) llvm::append_range(sources, sourcesUnder(inner));
  llvm::sort(sources);
  return sources;
}

std::vector<std::string> findSources(const std::string& path) {
  if (!fs::is_directory(path)) {
    if (fs::exists(path) && !sema::isSourceName(path))
      throw Refusal(format("`{0}` is not a .glen or .vale file", path));
    return {path};
  }
  std::vector<std::string> paths = sourcesUnder(path);
  if (paths.empty()) throw Refusal(format("the folder `{0}` has no .glen files", path));
  return paths;
}

std::string readFile(const std::string& path, size_t mostBytes) {
  fs::file_status status;
  check(fs::status(path, status), path);
  if (!fs::is_regular_file(status)) throw Refusal(format("`{0}` is not a regular file", path));
  if (status.getSize() > mostBytes)
    throw Refusal(format("`{0}` is larger than {1} MB", path, mostBytes >> 20));
  auto contents = llvm::MemoryBuffer::getFile(path);
  check(contents.getError(), path);
  return (*contents)->getBuffer().str();
}

std::string readSource(const std::string& path) { return readFile(path, limits::FileBytes); }

bool isLinkInputName(StringRef path) {
  return llvm::is_contained({".c", ".o", ".a"}, llvm::sys::path::extension(path)) ||
         link::isSharedLibraryName(path);
}

bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

} // namespace glen::tools
