// Tells LLVM what is frozen. A call with frozen parameters is one alias scope, and each pure block
// is another. Loads of frozen data are in the scope, and no store or call inside it meets them.
// Unlike an invariant load, that says nothing of the time after the scope.
#include "codegen/function_emitter.h"

namespace glen::codegen {
namespace {

using ir::Op;

bool isScalar(const ir::Types& types, ir::TypeId type) {
  return types[type].isNumberOrBool() || type == ir::VoidType;
}

/// Recognizes a small function, such as `List.len`, that does nothing but read what its arguments
/// point to and own.
class AccessorTest {
public:
  explicit AccessorTest(mono::Module& module) : module_(module), types_(module.types) {}

  bool accepts(ir::FunctionId id) {
    const mono::Instance& function = module_.functions[id];
    if (!function.body) return function.builtin == ir::Builtin::Length;
    return llvm::all_of(function.body->blocks, [&](const ir::Block& block) {
      return llvm::all_of(block.instructions, [&](const ir::Instruction& instruction) {
        return ++size_ <= LargestAccessor && accepts(instruction, *function.body);
      });
    });
  }

private:
  static constexpr size_t LargestAccessor = 40;

  bool accepts(const ir::Instruction& instruction, const ir::Body& body) {
    if (instruction.op == Op::Call) return accepts(instruction.callee->function);
    if (instruction.op == Op::Read) return staysInRegion(instruction.place, body);
    return llvm::is_contained({Op::Constant, Op::Compute, Op::Convert, Op::Init, Op::CheckLive,
                               Op::CheckIndex, Op::Length, Op::View, Op::Jump, Op::Branch,
                               Op::Return},
                              instruction.op);
  }

  /// A stored reference or raw pointer may lead to data that is not frozen.
  bool staysInRegion(const ir::Place& place, const ir::Body& body) {
    if (place.isLocal()) return true;
    ir::TypeId type = types_.typeOf(place, body);
    return isScalar(types_, type) || types_.isObject(type);
  }

  mono::Module& module_;
  ir::Types& types_;
  size_t size_ = 0;
};

} // namespace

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

/// The scopes in which all that a call touches is frozen, if it is as harmless as a load.
llvm::MDNode* FunctionEmitter::frozenScopesOf(const ir::Instruction& call) {
  if (!hasFrozenLocals_ || module.returnsInMemory(typeOf(call.result))) return nullptr;
  std::optional<uint16_t> depth;
  for (ir::LocalId argument : call.operands) {
    if (isScalar(types, typeOf(argument))) continue;
    if (!types.canBeStale(typeOf(argument))) return nullptr;
    depth = std::max<uint16_t>(depth.value_or(0), instance_.body->locals[argument].frozenAtDepth);
  }
  llvm::MDNode* scopes = depth ? scopesFrom(*depth) : nullptr;
  return scopes && AccessorTest(module.source).accepts(call.callee->function) ? scopes : nullptr;
}

} // namespace glen::codegen
