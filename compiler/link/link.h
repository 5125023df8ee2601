// Links with lld, in this process, so that a Glen program needs no C toolchain.
#pragma once

#include "support/common.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"

#include <variant>

namespace glen::link {

using ObjectFile = llvm::SmallString<0>;

enum class Product : uint8_t { Executable, SharedLibrary, StaticLibrary };

struct LinkJob {
  bool hasForeignCode() const { return !inputs.empty() || !libraries.empty(); }

  Product product = Product::Executable;
  ArrayRef<ObjectFile> objects;
  /// The symbols of the exported functions.
  std::vector<std::string> exports;
  /// Code other than the runtime may print or fork.
  bool sharesProcessWithC = false;
  std::string runtimeArchive;
  /// What an executable with debug information needs too, if it is one.
  std::vector<std::string> debugArchives;
  /// The absolute paths of more objects, archives and shared libraries.
  std::vector<std::string> inputs;
  std::vector<std::string> libraries;
  std::vector<std::string> libraryFolders;
  /// Where the C compiler keeps libgcc and libstdc++. Empty if there is none, or no need.
  std::string gccFolder;
};

struct LinkFailure {
  std::string message;
  std::vector<std::string> undefinedSymbols;
};

/// The contents of the product, or why there is none.
using Outcome = std::variant<std::string, LinkFailure>;

Outcome link(const LinkJob& job);

/// Whether the name ends in `.so`, with or without a version after it.
bool isSharedLibraryName(StringRef path);

/// The C symbols that the runtime needs, or that LLVM may call in place of an operation.
llvm::StringSet<> findNeededCNames(const std::string& runtimeArchive);

} // namespace glen::link
