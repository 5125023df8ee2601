// Any bytes go through every stage before LLVM, and give errors or an IR that passes the verifier.
#include "target.h"

#include "sema/load/loader.h"
#include "syntax/parse.h"
#include "tools/pipeline.h"

#include <filesystem>

namespace glen::fuzz {
namespace {

namespace fs = std::filesystem;

std::string importsOfWholeLibrary() {
  std::string imports;
  for (const fs::path& file : fs::recursive_directory_iterator(GLEN_LIBRARY_DIR "/stdlib")) {
    if (!sema::isSourceName(file.string())) continue;
    std::string package = file.parent_path().lexically_relative(GLEN_LIBRARY_DIR);
    std::ranges::replace(package, '/', '.');
    // No import can name Vale's dialect.
    if (package != "stdlib.vale.dialect") imports += format("import {0}.*;\n", package);
  }
  return imports;
}

/// To parse the library would take most of each run, so it is done once. The input's own imports
/// are not followed: it sees every package of the library.
class ParsedLibrary {
public:
  ParsedLibrary() {
    paths_.setUnsaved(paths_.path, importsOfWholeLibrary());
    input_ = &loader_.load(syntax::Bodies::AtOnce);
    require(diagnostics_.empty(), "the library loads");
    input_->findPackagesOf = [](Symbol) { return std::vector<std::string>(); };
    const sema::ParsedFile& importer = input_->files[FileId(0)];
    input_->files.add({.package = importer.package,
                       .imports = importer.imports,
                       .openImports = importer.openImports});
  }

  /// The library with `text` as its last file. The result holds until the next call.
  const sema::Input& with(StringRef text, Sources& sources, Diagnostics& diagnostics) {
    sources = sources_;
    FileId file = sources.add("input.glen", text);
    input_->files[file].syntax = syntax::parse(sources, file, diagnostics);
    return *input_;
  }

private:
  sema::ProgramPaths paths_{.path = "imports.glen", .libraryFolder = GLEN_LIBRARY_DIR};
  Sources sources_;
  Diagnostics diagnostics_;
  sema::Loader loader_{paths_, sources_, diagnostics_};
  sema::Input* input_ = nullptr;
};

} // namespace

void tryInput(StringRef input) {
  static ParsedLibrary library;
  Sources sources;
  Diagnostics diagnostics;
  tools::Pipeline(library.with(input, sources, diagnostics), sources, diagnostics,
                  {.verifies = true})
      .runThrough(tools::Stage::Lower);
  printDiagnostics(diagnostics, sources, llvm::nulls());
}

} // namespace glen::fuzz
