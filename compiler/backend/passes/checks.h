// Checks in LLVM IR, which are known by the traps that they branch to.
#pragma once

#include "backend/check_report.h"
#include "backend/llvm.h"

namespace glen::backend {

/// The kind of check that has failed when control reaches `start`, if one has.
std::optional<CheckKind> failedCheckAt(const llvm::BasicBlock& start);

/// Marks the branch that chooses between the two copies of a cloned loop.
inline constexpr const char* LoopGuardMetadata = "glen.guard";

struct SurvivingCheck {
  uint32_t site;
  CheckKind kind;
  CheckFate fate;
};

/// Leaves out the checks of library functions that were not inlined, which serve many sites.
std::vector<SurvivingCheck> findSurvivingChecks(llvm::Module& module);

/// Makes each check that is left count itself. It runs last, so that it changes nothing else.
void countChecks(llvm::Module& module, llvm::GlobalVariable& threadState);

} // namespace glen::backend
