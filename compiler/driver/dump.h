// What `--emit` prints for the stages before LLVM.
#pragma once

#include "lower/lower.h"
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
  void dumpLowered(const lower::Module& module);

private:
  bool isWanted(StringRef symbol, bool isLibrary) const {
    return pattern_ ? matches(symbol) : !isLibrary;
  }

  std::string only_;
  std::optional<llvm::GlobPattern> pattern_;
  llvm::raw_ostream& out_;
};

} // namespace glen::driver
