// Checks in LLVM IR, which are known by the traps that they branch to.
#pragma once

#include "codegen/llvm.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace glen::codegen {

enum class CheckKind : uint8_t { Bounds, Generation };

/// The kind of check that has failed when control reaches `block`, if one has.
std::optional<CheckKind> failedCheckAt(const llvm::BasicBlock& block);

/// Marks the branch that chooses between the two copies of a cloned loop.
inline constexpr const char* LoopGuardMetadata = "glen.guard";

/// Keeps later passes, ours too, from making a loop larger for the sake of speed.
void markRarelyRun(llvm::Loop& loop);
bool isRarelyRun(const llvm::Loop& loop);

/// Makes each check that is left count itself. It runs last, so that it changes nothing else.
void countChecks(llvm::Module& module, llvm::GlobalVariable& threadState);

} // namespace glen::codegen
