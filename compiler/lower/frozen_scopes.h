// Says which data is frozen. A function with frozen parameters is one scope, and each pure block is
// another. Loads of frozen data are in the scope, and no store or call inside it meets them. Unlike
// an invariant load, that says nothing of the time after the scope.
#pragma once

#include "lower/emitter.h"

namespace glen::lower {

class FrozenScopes {
public:
  FrozenScopes(Emitter& emitter, const ir::Body& body);

  /// What is emitted next runs in this pure block, or in none.
  void enter(ir::PureBlockId block);
  /// The open scopes in which what `pointer` leads to is frozen.
  ScopeListId of(ir::LocalId pointer) { return from(body_.locals[pointer].frozenAtDepth); }
  /// The scopes in which all that a call touches is frozen, if it is as harmless as a load.
  ScopeListId of(const ir::Instruction& call);

private:
  ScopeId open(ir::PureBlockId block);
  ScopeListId from(uint16_t depth);

  Emitter& emitter_;
  const ir::Body& body_;
  bool hasFrozenLocals_;
  ir::PureBlockId current_;
  DenseSet<ScopeId> opened_;
  /// The lists of the current block, by the depth of their outermost scope.
  llvm::SmallDenseMap<uint32_t, ScopeListId> lists_;
};

} // namespace glen::lower
