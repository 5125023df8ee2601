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

Reference gather(const sema::ProgramPaths& paths, Sources& sources, Diagnostics& diagnostics) {
  const std::string& root = paths.path;
  Reference reference{.title = titleOf(root)};
  bool isLibrary = reference.title == LibraryName;
  // The library's page is for newcomers too, and its comments say what each function changes.
  InferredRegions inferred;
  if (!isLibrary) inferred.addPrograms(paths);
  for (const std::string& source : findSources(root)) {
    syntax::File file =
        syntax::parse(sources, sources.add(source, readSource(source)), diagnostics);
    SmallVector<StringRef> folders = foldersOf(source, root);
    if (folders.empty()) {
      reference.top.add(sources, file, inferred);
      if (isLibrary && path::stem(source) == "prelude") markPrelude(file, reference);
      continue;
    }
    if (isLibrary) folders.insert(folders.begin(), LibraryName);
    reference.packages[llvm::join(folders, ".")].add(sources, file, inferred);
  }
  std::erase_if(reference.packages, [](const auto& named) { return named.second.topics.empty(); });
  return reference;
}

} // namespace

int printReference(sema::ProgramPaths paths) {
  if (paths.path == LibraryName && !fs::exists(paths.path))
    paths.path = format("{0}/{1}", paths.libraryFolder, LibraryName);
  Sources sources;
  Diagnostics diagnostics;
  Reference reference = gather(paths, sources, diagnostics);
  if (!diagnostics.empty()) {
    printDiagnostics(diagnostics, sources, llvm::errs());
    return 1;
  }
  printMarkdown(reference, llvm::outs());
  return 0;
}

} // namespace glen::tools
