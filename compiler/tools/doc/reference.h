// What `glen doc` says about a folder of sources, and how that is written as Markdown.
#pragma once

#include "syntax/file.h"
#include "tools/doc/inferred_regions.h"

#include <map>

namespace glen::tools {

/// A public declaration.
struct DocEntry {
  std::string signature;
  std::string comment;
  /// A function's signature again, if its regions are inferred.
  std::string inferredSignature;
  /// Fields, variants or methods.
  std::vector<DocEntry> members;
};

/// All the declarations of a package that have one name, such as a type and its constructors.
struct DocTopic {
  std::vector<DocEntry> types;
  std::vector<DocEntry> constants;
  std::vector<DocEntry> functions;
};

struct DocPackage {
  /// Adds what is public in a file.
  void add(const Sources& sources, const syntax::File& file, const InferredRegions& inferred);

  /// The comments that open its files.
  std::vector<std::string> introduction;
  std::map<std::string, DocTopic> topics;
  bool needsImport = true;
};

struct Reference {
  std::string title;
  /// The files that are in no folder below the one that is documented.
  DocPackage top;
  /// By the names that import them.
  std::map<std::string, DocPackage> packages;
};

void printMarkdown(const Reference& reference, llvm::raw_ostream& out);

} // namespace glen::tools
