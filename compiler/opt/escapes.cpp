// Escape analysis of parameters: which pointers a function may keep after it returns. An object
// that is only ever lent can stay on its owner's stack, wherever the callee is compiled.
//
// Within a function the analysis is flow-insensitive. Each local has the set of parameters whose
// pointers it may hold, and a pointer escapes when it is stored behind another pointer.
#include "opt/passes.h"

namespace glen::opt {
namespace {

using ir::Instruction;
using ir::LocalId;
using ir::Op;

/// One bit for each parameter. Those past the last bit are taken to escape.
using Parameters = uint64_t;
constexpr size_t MostParameters = 64;
constexpr Parameters AllParameters = ~Parameters{0};

Parameters bitOf(size_t index) { return index < MostParameters ? Parameters{1} << index : 0; }

struct Summary {
  bool operator==(const Summary&) const = default;

  Parameters escaped = 0;
  Parameters returned = 0;
};

using Summaries = IdVector<ir::FunctionId, Summary>;

class EscapeFinder {
public:
  EscapeFinder(mono::Module& module, const mono::Instance& function, const Summaries& summaries)
      : types_(module.types), placements_(module.placements), body_(*function.body),
        summaries_(summaries), held_(body_.locals.size(), 0) {
    for (size_t index : llvm::seq(function.signature.parameters.size()))
      add(LocalId(index), bitOf(index));
  }

  Summary run() {
    while (std::exchange(hasGrown_, false))
      for (const ir::Block& block : body_.blocks)
        for (const Instruction& instruction : block.instructions) visit(instruction);
    return summary_;
  }

private:
  void add(LocalId id, Parameters parameters) {
    if ((parameters & ~held_[id]) == 0 || types_.traits(body_.locals[id].type).isImmutable) return;
    held_[id] |= parameters;
    hasGrown_ = true;
  }

  Parameters heldBy(ArrayRef<LocalId> ids) const {
    Parameters parameters = 0;
    for (LocalId id : ids) parameters |= held_[id];
    return parameters;
  }

  /// What lies in an object or an array is none of the parameters, or else that has escaped
  /// already. But a `ref` or a span may show a local, and an object that is a value is borrowed by
  /// an address within its owner.
  Parameters heldIn(const ir::Place& place) const {
    bool isInHeap =
        types_.isIndirect(place, body_) && types_.pointsToObject(body_.locals[place.base].type);
    return isInHeap && !placements_.holdsValueObject(types_.typeOf(place, body_))
               ? 0
               : held_[place.base];
  }

  void visit(const Instruction& instruction) {
    switch (instruction.op) {
      case Op::Read:
      case Op::Move:
      case Op::Take: return add(instruction.result, heldIn(instruction.place));
      case Op::RefOf: return add(instruction.result, held_[instruction.place.base]);
      case Op::Init:
      case Op::Assign:
      case Op::Exchange: return visitStore(instruction);
      case Op::Call: return visitCall(instruction);
      case Op::Construct:
        if (types_.isObject(body_.locals[instruction.result].type))
          summary_.escaped |= heldBy(instruction.operands);
        [[fallthrough]];
      case Op::View:
      case Op::Upcast:
      case Op::Downcast:
      case Op::Retype: return add(instruction.result, heldBy(instruction.operands));
      case Op::Return: summary_.returned |= held_[instruction.operand()]; return;
      // A declared drop may keep the references in what it is given.
      case Op::Drop:
      case Op::Release: summary_.escaped |= held_[instruction.operand()]; return;
      case Op::Constant:
      case Op::Global:
      case Op::SizeValue:
      case Op::Compute:
      case Op::Convert:
      case Op::End:
      case Op::Retain:
      case Op::Tag:
      case Op::CheckLive:
      case Op::CheckIndex:
      case Op::CheckUnlent:
      case Op::Length:
      case Op::StackAlloc:
      case Op::StackFree:
      case Op::IsInstance:
      case Op::Isolate:
      case Op::Open:
      case Op::Close:
      case Op::Jump:
      case Op::Branch:
      case Op::Unreachable: return;
    }
  }

  void visitStore(const Instruction& store) {
    if (store.result) add(store.result, heldIn(store.place));
    if (types_.isIndirect(store.place, body_))
      summary_.escaped |= held_[store.operand()];
    else
      add(store.place.base, held_[store.operand()]);
  }

  void visitCall(const Instruction& call) {
    Summary callee = summaries_[call.detail.callee().function];
    for (auto [index, operand] : llvm::enumerate(call.operands)) {
      if ((bitOf(index) & ~callee.escaped) == 0) summary_.escaped |= held_[operand];
      if (callee.returned & bitOf(index)) add(call.result, held_[operand]);
    }
  }

  ir::Types& types_;
  mono::Placements& placements_;
  const ir::Body& body_;
  const Summaries& summaries_;
  IdVector<LocalId, Parameters> held_;
  Summary summary_;
  bool hasGrown_ = false;
};

/// A raw pointer is followed like any other, until it becomes a number.
Summary summarizeBuiltin(ir::Types& types, const mono::Instance& builtin) {
  if (mono::storesItsValue(builtin.builtin))
    return {.escaped = bitOf(builtin.signature.parameters.size() - 1)};
  bool movesPointers =
      llvm::is_contained({ir::Builtin::Swap, ir::Builtin::MoveMemory}, builtin.builtin) &&
      !types.traits(builtin.typeArguments.front()).isImmutable;
  bool makesNumber = builtin.builtin == ir::Builtin::Reinterpret &&
                     !types.is(builtin.signature.result.id, ir::TypeKind::Pointer);
  if (movesPointers || makesNumber || builtin.builtin == ir::Builtin::ParallelFor ||
      builtin.builtin == ir::Builtin::Sever || builtin.builtin == ir::Builtin::LendArray)
    return {.escaped = AllParameters};
  return {.returned = AllParameters};
}

Summary summarize(mono::Module& module, const mono::Instance& function,
                  const Summaries& summaries) {
  if (function.body) return EscapeFinder(module, function, summaries).run();
  if (function.kind == ir::FunctionKind::Builtin) return summarizeBuiltin(module.types, function);
  if (function.kind != ir::FunctionKind::Virtual) return {.escaped = AllParameters};
  Summary summary;
  for (auto [type, override] : function.targets) {
    summary.escaped |= summaries[override].escaped;
    summary.returned |= summaries[override].returned;
  }
  return summary;
}

} // namespace

void findBorrowedParameters(mono::Module& module, const mono::CallGraph& graph) {
  Summaries summaries(module.functions.size());
  graph.forEachComponent([&](ArrayRef<mono::CallNode> members, bool isCycle) {
    for (bool needsPass = true; std::exchange(needsPass, false);) {
      for (mono::CallNode node : members) {
        ir::FunctionId id = graph.activityOf(node).function;
        if (!id) continue;
        Summary summary = summarize(module, module.functions[id], summaries);
        needsPass |= isCycle && summary != summaries[id];
        summaries[id] = summary;
      }
    }
  });
  for (ir::FunctionId id : module.functions.ids()) {
    mono::Instance& function = module.functions[id];
    Parameters kept = summaries[id].escaped | summaries[id].returned;
    for (auto [index, parameter] : llvm::enumerate(function.signature.parameters)) {
      // Immutable values are not followed, and a copy of a counted one keeps its cell.
      auto traits = module.types.traits(parameter.type.id);
      bool isFollowed =
          module.types.isCopyable(parameter.type.id) && !traits.isImmutable && !traits.holdsShared;
      function.borrowedParameters.push_back(isFollowed && (bitOf(index) & ~kept) != 0);
    }
  }
}

} // namespace glen::opt
