// What `--emit` prints for the stages before LLVM, and what `--verify` checks after them.
#pragma once

#include "mono/module.h"
#include "regions/regions.h"
#include "sema/check.h"

#include "llvm/Support/GlobPattern.h"

namespace glen::driver {

class Dumper {
public:
  /// An empty `only` selects what the user wrote.
  Dumper(std::string only, llvm::raw_ostream& out);

  /// Whether `only` matches a symbol such as `main.sum<i32>`, whole or by its function's name.
  bool matches(StringRef symbol) const;
  bool hasFilter() const { return pattern_.has_value(); }

  void dumpSyntax(const sema::Input& input);
  /// With `regions`, types are shown with the regions that were inferred.
  void dumpGeneric(const ir::Program& program, const regions::RegionTable* regions);
  void dumpInstances(const mono::Module& module);

private:
  bool isWanted(StringRef symbol, bool isLibrary) const {
    return pattern_ ? matches(symbol) : !isLibrary;
  }

  std::string only_;
  std::optional<llvm::GlobPattern> pattern_;
  llvm::raw_ostream& out_;
};

/// Each of these ends the process with an internal error if a body is malformed.
void verify(ir::Program& program);
void verify(mono::Module& module);

} // namespace glen::driver
