// Tells LLVM what is frozen. A call with frozen parameters is one alias scope, and each pure block
// is another. Loads of frozen data are in the scope, and no store or call inside it meets them.
// Unlike an invariant load, that says nothing of the time after the scope.
#include "codegen/function_emitter.h"

namespace glen::codegen {

/// Opens a scope when its first instruction is reached.
llvm::MDNode* FunctionEmitter::scopeOf(ir::PureBlockId block) {
  llvm::MDNode*& scope = scopes_[block ? block.index + 1 : 0];
  if (!scope) {
    llvm::MDBuilder metadata(module.context);
    scope =
        metadata.createAnonymousAliasScope(metadata.createAnonymousAliasScopeDomain(), "frozen");
    builder.CreateNoAliasScopeDeclaration(llvm::MDNode::get(module.context, scope));
  }
  return scope;
}

/// The open scopes whose depth is at least `depth`.
llvm::MDNode* FunctionEmitter::scopesFrom(uint16_t depth) {
  const ir::Body& body = *instance_.body;
  SmallVector<llvm::Metadata*> scopes;
  for (ir::PureBlockId block = pureBlock_; block && body.depthOf(block) >= depth;
       block = body.pureBlocks[block].parent)
    scopes.push_back(scopeOf(block));
  if (depth == 0) scopes.push_back(scopeOf({}));
  return scopes.empty() ? nullptr : llvm::MDNode::get(module.context, scopes);
}

void FunctionEmitter::enterScopes(ir::PureBlockId block) {
  if (openScopes && block == pureBlock_) return;
  pureBlock_ = block;
  openScopes = nullptr;
  openScopes = scopesFrom(0);
}

llvm::MDNode* FunctionEmitter::frozenScopesOf(ir::LocalId pointer) {
  return hasFrozenLocals_ ? scopesFrom(instance_.body->locals[pointer].frozenAtDepth) : nullptr;
}

} // namespace glen::codegen
