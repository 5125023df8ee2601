// Any bytes give a tree that can be printed, and errors that can be shown.
#include "target.h"

#include "syntax/parse.h"

namespace glen::fuzz {

void tryInput(StringRef input) {
  Sources sources;
  Diagnostics diagnostics;
  syntax::File file = syntax::parse(sources, sources.add("input.glen", input), diagnostics);
  printDiagnostics(diagnostics, sources, llvm::nulls());
  if (diagnostics.empty()) syntax::print(file, [](StringRef) { return true; }, llvm::nulls());
}

} // namespace glen::fuzz
