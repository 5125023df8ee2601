// What `--explain-checks` prints: the fate of each bounds and generation check, by source position.
#pragma once

#include "lower/module.h"
#include "mono/module.h"

#include <map>

namespace glen::backend {

using lower::CheckKind;

/// Cheapest first. A check that has several copies is reported by its dearest.
enum class CheckFate : uint8_t {
  Proved,
  InSlowCopy,
  OutsideLoops,
  InOuterLoop,
  IrregularIndex,
  MayChange,
  DependsOnData,
};

class CheckReport {
public:
  /// Lists the checks in the user's own code. The module must not be optimized yet.
  explicit CheckReport(const mono::Module& module);

  /// Records a copy of a check that is still there, which may be the library's, at the user's call.
  void addSurvivor(Location location, CheckKind kind, CheckFate fate);
  void print(const Sources& sources, llvm::raw_ostream& out) const;

  struct Kept {
    Location location;
    CheckKind kind;
    StringRef reason;
  };
  /// The checks that still run in each iteration of a loop.
  std::vector<Kept> keptInLoops() const;

private:
  struct Entry {
    CheckFate fate = CheckFate::Proved;
    bool wasInLoop = false;
  };

  std::map<std::pair<Location, CheckKind>, Entry> entries_;
};

} // namespace glen::backend
