// Keeps track of which memory is frozen, and why.
#pragma once

#include "tests/interpreter/memory.h"

namespace glen::interpreter {

/// Each call and each pure block is a scope. Whatever a scope freezes thaws when it closes.
class Freezer {
public:
  /// A position in the stack of open scopes.
  using ScopeId = size_t;

  struct Scope {
    /// What was born before this is frozen, because of the pure call or block at `pureAt`.
    Epoch frozenBefore = 0;
    Location pureAt;
    SmallVector<AllocationId, 0> immutable;
    SmallVector<AllocationId, 0> marked;
  };

  explicit Freezer(Memory& memory) : memory_(memory) { scopes_.emplace_back(); }

  /// The birth of what is made now.
  Epoch now() const { return now_; }

  /// Opens a scope that freezes nothing yet.
  ScopeId openScope();
  /// Opens a scope in which all that exists now is frozen.
  ScopeId openPureScope(Location location);
  void closeScope();
  /// Each task has a stack of its own, whose outermost scope freezes nothing.
  std::vector<Scope> exchangeScopes(std::vector<Scope> scopes) {
    return std::exchange(scopes_, std::move(scopes));
  }

  /// Freezes one allocation until the innermost scope closes.
  void holdImmutable(AllocationId id, Location location);
  /// Notes that the optimizer takes `id` to be unchanged until `scope` closes.
  void holdMarked(AllocationId id, ScopeId scope, Location local);
  /// Takes an allocation out of what pure scopes have frozen, as it moves into the innermost.
  void thaw(AllocationId id) { memory_[id].birth = now_; }

  /// Whether no iteration of a parallel loop could write to it now without a stop.
  bool isFrozen(const Allocation& allocation) const;

  // These stop the run if the change is forbidden. `verb` is "writes to" or "frees".
  void checkChange(const Allocation& allocation, StringRef verb) const;
  void checkChangeOfBorn(Epoch birth, StringRef verb) const;

private:
  Memory& memory_;
  Epoch now_ = 0;
  std::vector<Scope> scopes_;
};

} // namespace glen::interpreter
