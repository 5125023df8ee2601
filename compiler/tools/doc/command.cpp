#include "tools/doc/command.h"

#include "syntax/parse.h"
#include "tools/doc/reference.h"
#include "tools/source_files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace glen::tools {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr StringRef LibraryName = "stdlib";

/// A file's name without its extension, or a folder's own name, even if it is given as `.`.
std::string titleOf(const std::string& root) {
  llvm::SmallString<128> real;
  if (!fs::is_directory(root) || fs::real_path(root, real)) return path::stem(root).str();
  return path::filename(real).str();
}

/// The folders between `root` and a source under it.
SmallVector<StringRef> foldersOf(StringRef source, StringRef root) {
  if (root != ".") source = source.drop_front(root.size());
  StringRef folder = path::parent_path(source.ltrim('/'));
  return {path::begin(folder), path::end(folder)};
}

void markPrelude(const syntax::File& prelude, Reference& reference) {
  for (const syntax::Import& import : prelude.imports)
    reference.packages[llvm::join(llvm::map_range(import.path, spelling), ".")].needsImport = false;
  // Every `.vale` file sees it, and no other file can.
  reference.packages["stdlib.vale.dialect"].needsImport = false;
}

Reference gather(const std::string& root, Sources& sources, Diagnostics& diagnostics) {
  Reference reference{.title = titleOf(root)};
  bool isLibrary = reference.title == LibraryName;
  for (const std::string& source : findSources(root)) {
    syntax::File file =
        syntax::parse(sources, sources.add(source, readSource(source)), diagnostics);
    SmallVector<StringRef> folders = foldersOf(source, root);
    if (folders.empty()) {
      reference.top.add(sources, file);
      if (isLibrary && path::stem(source) == "prelude") markPrelude(file, reference);
      continue;
    }
    if (isLibrary) folders.insert(folders.begin(), LibraryName);
    reference.packages[llvm::join(folders, ".")].add(sources, file);
  }
  std::erase_if(reference.packages, [](const auto& named) { return named.second.topics.empty(); });
  return reference;
}

} // namespace

int printReference(std::string path, const std::string& libraryFolder) {
  if (path == LibraryName && !fs::exists(path)) path = format("{0}/{1}", libraryFolder, path);
  Sources sources;
  Diagnostics diagnostics;
  Reference reference = gather(path, sources, diagnostics);
  if (!diagnostics.empty()) {
    printDiagnostics(diagnostics, sources, llvm::errs());
    return 1;
  }
  printMarkdown(reference, llvm::outs());
  return 0;
}

} // namespace glen::tools
