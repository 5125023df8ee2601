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
  Product product = Product::Executable;
  ArrayRef<ObjectFile> objects;
  std::string runtimeArchive;
  /// What an executable with debug information needs too, if it is one.
  std::vector<std::string> debugArchives;
  /// The paths of more objects and archives.
  std::vector<std::string> inputs;
  std::vector<std::string> libraries;
  std::vector<std::string> libraryFolders;
};

struct LinkFailure {
  std::string message;
  std::vector<std::string> undefinedSymbols;
};

/// Gives the contents of the product.
std::variant<std::string, LinkFailure> link(const LinkJob& job);

/// The C functions that the runtime calls, or that LLVM may call in place of an operation.
llvm::StringSet<> findNeededCNames(const std::string& runtimeArchive);

} // namespace glen::link
