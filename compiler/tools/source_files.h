// Finding and reading source files, for tools that take each file on its own.
// Each function that reads the disk throws a `Refusal` if it cannot do so.
#pragma once

#include "support/common.h"

#include <filesystem>

namespace glen::tools {

/// The paths of what a folder holds, in order, without hidden names or links to folders.
struct FolderListing {
  std::vector<std::string> sources;
  std::vector<std::string> folders;
};

FolderListing listFolder(const std::string& folder);
/// The sources that `listFolder` finds, to any depth, in order.
std::vector<std::string> sourcesUnder(const std::string& folder);
/// The file at `path`, or the sources under that folder, of which there must be some.
std::vector<std::string> findSources(const std::string& path);

/// `mostBytes` is a whole number of megabytes.
std::string readFile(const std::string& path, size_t mostBytes);
std::string readSource(const std::string& path);

/// Whether `path` names a file to link in: `.c`, `.o`, `.a` or `.so`.
bool isLinkInputName(StringRef path);
/// Whether `path` is `folder` or lies under it. Both are real paths.
bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

} // namespace glen::tools
