#include "lower/whole_program.h"

#include "llvm/ADT/SetVector.h"

namespace glen::lower {
namespace {

/// What a group of functions that call each other writes.
class WriteSet {
public:
  WriteSet(const Module& module, ArrayRef<FunctionId> group)
      : module_(module), group_(group.begin(), group.end()) {}

  /// Says whether the set is still known, and small enough to be of use.
  bool addAll(const Body& body) {
    constexpr size_t MostClasses = 24;
    return llvm::all_of(body.instructions, [&](const Instruction& instruction) {
      return add(instruction.operation, body) && classes_.size() <= MostClasses;
    });
  }

  SmallVector<AliasClassId, 4> classes() const { return {classes_.begin(), classes_.end()}; }

private:
  bool add(const Operation& operation, const Body& body) {
    if (const auto* store = std::get_if<Store>(&operation))
      return addWrite(store->address, store->access.aliasClass, body);
    // Bytes are copied only from and to values.
    if (const auto* copy = std::get_if<CopyBytes>(&operation))
      return addWrite(copy->target, ValueClass, body);
    if (const auto* zeroing = std::get_if<ZeroBytes>(&operation))
      return addWrite(zeroing->target, ValueClass, body);
    if (const auto* call = std::get_if<Call>(&operation)) return addCall(*call, body);
    // A barrier stands before a free, after which the cell may be written as any class.
    const auto* intrinsic = std::get_if<Intrinsic>(&operation);
    return !intrinsic || intrinsic->kind != IntrinsicKind::Barrier;
  }

  bool addWrite(ValueId address, AliasClassId written, const Body& body) {
    if (body.isOnOwnStack(address)) return true;
    if (written) classes_.insert(written);
    return static_cast<bool>(written);
  }

  bool addCall(const Call& call, const Body& body) {
    const Function& callee = module_.functions[call.callee];
    if (callee.neverReturns || group_.contains(call.callee)) return true;
    if (!call.writes.empty() || callee.writes) {
      classes_.insert_range(call.writes.empty() ? ArrayRef(*callee.writes) : call.writes);
      return true;
    }
    if (callee.effects != Effects::OwnStateAndArguments) return callee.effects != Effects::Any;
    return llvm::all_of(call.arguments, [&](ValueId argument) {
      return body.instructions[argument].type != Pointer || body.isOnOwnStack(argument);
    });
  }

  const Module& module_;
  DenseSet<FunctionId> group_;
  llvm::SmallSetVector<AliasClassId, 8> classes_;
};

} // namespace

void addWholeProgramFacts(Module& module) {
  module.calls.forEachComponent([&](ArrayRef<FunctionId> group, bool isCycle) {
    WriteSet writes(module, group);
    bool isKnown = llvm::all_of(group, [&](FunctionId id) {
      return module.functions[id].hasBody() && writes.addAll(module.functions[id].body);
    });
    for (FunctionId id : group) {
      module.functions[id].isRecursive = isCycle;
      if (isKnown) module.functions[id].writes = writes.classes();
    }
  });
}

} // namespace glen::lower
