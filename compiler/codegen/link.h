// Links with lld, in this process, so that a Glen program needs no C toolchain.
#pragma once

#include "support/common.h"

#include "llvm/ADT/StringSet.h"

namespace glen::codegen {

enum class Product : uint8_t { Executable, SharedLibrary, StaticLibrary };

struct LinkJob {
  Product product = Product::Executable;
  /// The contents of the program's own object file.
  StringRef object;
  std::string runtimeArchive;
  /// The paths of more objects and archives.
  std::vector<std::string> inputs;
  std::vector<std::string> libraries;
  std::vector<std::string> libraryFolders;
  std::string output;
};

struct LinkFailure {
  std::string message;
  std::vector<std::string> undefinedSymbols;
};

std::optional<LinkFailure> link(const LinkJob& job);

/// The C functions that the runtime calls, or that LLVM may call in place of an operation.
llvm::StringSet<> findNeededCNames(const std::string& runtimeArchive);

} // namespace glen::codegen
