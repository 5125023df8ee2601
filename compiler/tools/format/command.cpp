#include "tools/format/command.h"

#include "support/refusal.h"
#include "support/write_file.h"
#include "tools/format/format.h"
#include "tools/source_files.h"

namespace glen::tools {
namespace {

/// Says whether the file is formatted in the end.
bool formatFile(const std::string& path, bool onlyChecks) {
  std::string original = readSource(path);
  Sources sources;
  Diagnostics diagnostics;
  std::optional<std::string> text = formatSource(sources, sources.add(path, original), diagnostics);
  if (!text) {
    printDiagnostics(diagnostics, sources, llvm::errs());
    return false;
  }
  if (*text == original) return true;
  if (onlyChecks)
    llvm::outs() << path << '\n';
  else
    rewriteFile(path, *text);
  return !onlyChecks;
}

} // namespace

int formatPaths(ArrayRef<std::string> paths, bool onlyChecks) {
  bool hasFailed = false;
  auto attempt = [&](llvm::function_ref<void()> step) {
    try {
      step();
    } catch (const Refusal& refusal) {
      llvm::errs() << "glen: " << refusal.what() << '\n';
      hasFailed = true;
    }
  };
  std::vector<std::string> files;
  for (const std::string& path : paths)
    attempt([&] { llvm::append_range(files, findSources(path)); });
  for (const std::string& file : files)
    attempt([&] { hasFailed |= !formatFile(file, onlyChecks); });
  return hasFailed ? 1 : 0;
}

} // namespace glen::tools
