#include "lower/frozen_scopes.h"

#include "lower/calls.h"

namespace glen::lower {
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
    if (instruction.op == Op::Call) return accepts(instruction.detail.callee().function);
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

FrozenScopes::FrozenScopes(Emitter& emitter, const ir::Body& body)
    : emitter_(emitter), body_(body),
      hasFrozenLocals_(emitter.context.options.optimizes &&
                       llvm::any_of(body.locals, [](const ir::Local& local) {
                         return local.frozenAtDepth != ir::Local::NeverFrozen;
                       })) {}

/// Opens a scope when its first instruction is reached. Scope 0 is the function's own.
ScopeId FrozenScopes::open(ir::PureBlockId block) {
  ScopeId scope(block ? block.index + 1 : 0);
  if (opened_.insert(scope).second) emitter_.add(Void, OpenScope{scope});
  return scope;
}

/// The open scopes whose depth is at least `depth`.
ScopeListId FrozenScopes::from(uint16_t depth) {
  if (!hasFrozenLocals_) return {};
  auto [known, isNew] = lists_.try_emplace(depth);
  if (!isNew) return known->second;
  SmallVector<ScopeId, 2> scopes;
  for (ir::PureBlockId block = current_; block && body_.depthOf(block) >= depth;
       block = body_.pureBlocks[block].parent)
    scopes.push_back(open(block));
  if (depth == 0) scopes.push_back(open({}));
  if (!scopes.empty()) known->second = emitter_.function.body.scopeLists.add(scopes);
  return known->second;
}

void FrozenScopes::enter(ir::PureBlockId block) {
  if (!hasFrozenLocals_ || (emitter_.openScopes && block == current_)) return;
  current_ = block;
  lists_.clear();
  emitter_.openScopes = from(0);
}

ScopeListId FrozenScopes::of(const ir::Instruction& call) {
  Context& context = emitter_.context;
  if (!hasFrozenLocals_ || returnsInMemory(context, body_.locals[call.result].type)) return {};
  std::optional<uint16_t> depth;
  for (ir::LocalId argument : call.operands) {
    const ir::Local& local = body_.locals[argument];
    if (isScalar(context.types, local.type)) continue;
    if (!context.types.canBeStale(local.type)) return {};
    depth = std::max<uint16_t>(depth.value_or(0), local.frozenAtDepth);
  }
  ScopeListId scopes = depth ? from(*depth) : ScopeListId();
  bool isAccessor = scopes && AccessorTest(context.source).accepts(call.detail.callee().function);
  return isAccessor ? scopes : ScopeListId();
}

} // namespace glen::lower
