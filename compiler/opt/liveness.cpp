#include "opt/liveness.h"
#include "ir/dataflow.h"
#include "ir/live_variables.h"

namespace glen::opt {

using ir::BlockId;
using ir::Instruction;
using ir::LocalId;
using ir::Op;

namespace {

/// A value with every bit may hold anything.
bool areOnlyViews(const Invalidated& held) {
  return !held.all() && Effects::viewsAmong(held) == held;
}

} // namespace

Liveness::Liveness(mono::Module& module, ir::FunctionId function, Effects& effects,
                   const Contracts& contracts)
    : module_(module), types_(module.types), body_(*module.functions[function].body),
      effects_(effects), contracts_(contracts), isExposed_(ir::findExposedLocals(types_, body_)) {
  for (const ir::Local& local : body_.locals) held_.add(effects.pointersIn(local.type));
  for (unsigned index : contracts[function].areParametersLive.set_bits())
    know(LocalId(index), true);
  findLastUses();
  onEntry_ = ir::solveForward(
      body_, facts_, [&](BlockId id, Facts& facts) { cross(id, facts); },
      [](Facts& into, const Facts& from) { return into &= from; });
}

void Liveness::walk(llvm::function_ref<void(const Instruction&)> visit) {
  for (BlockId id : body_.blocks.ids()) {
    enter(onEntry_[id]);
    for (const Instruction& instruction : body_.blocks[id].instructions) {
      visit(instruction);
      transfer(instruction);
    }
  }
}

/// Facts about a local are forgotten after the last block that names it, and those about a
/// temporary of one block after the last instruction. That keeps the sets small.
void Liveness::findLastUses() {
  lastBlock_ = IdVector<LocalId, BlockId>(body_.locals.size(), BlockId(0));
  lastUse_ = IdVector<LocalId, const Instruction*>(body_.locals.size(), nullptr);
  IdVector<LocalId, BlockId> firstBlock(body_.locals.size());
  for (BlockId id : body_.blocks.ids()) {
    for (const Instruction& instruction : body_.blocks[id].instructions) {
      if (instruction.result) firstBlock[instruction.result] = lastBlock_[instruction.result] = id;
      ir::forEachUse(instruction, [&](LocalId local) {
        bool mayComeAgain = body_.blocks[id].isInLoop && firstBlock[local] != id;
        lastBlock_[local] = std::max(lastBlock_[local], mayComeAgain ? BlockId() : id);
        lastUse_[local] = firstBlock[local] == id ? &instruction : nullptr;
      });
    }
  }
}

void Liveness::cross(BlockId id, Facts& facts) {
  enter(std::move(facts));
  for (const Instruction& instruction : body_.blocks[id].instructions) transfer(instruction);
  forget([&](LocalId local) { return lastBlock_[local] <= id; });
  facts = std::move(facts_);
}

void Liveness::enter(Facts facts) {
  facts_ = std::move(facts);
  copiedFrom_.clear();
}

void Liveness::forget(llvm::function_ref<bool(LocalId)> isForgotten) {
  Facts forgotten;
  for (unsigned index : facts_)
    if (isForgotten(LocalId(index))) forgotten.set(index);
  facts_.intersectWithComplement(forgotten);
}

void Liveness::know(LocalId id, bool isLive) {
  if (held_[id].none()) return;
  isLive ? facts_.set(id.index) : facts_.reset(id.index);
}

bool Liveness::isLive(LocalId id) const {
  return held_[id].none() ||
         (facts_.test(id.index) && (!isExposed_[id] || areOnlyViews(held_[id])));
}

bool Liveness::leadsToViewVariable(ir::TypeId type) {
  if (!types_.isView(type)) return false;
  return types_.isRefToView(type) || llvm::any_of(types_.parts(type), [&](ir::TypeId part) {
           return leadsToViewVariable(part);
         });
}

bool Liveness::mayStoreStaleView(const Instruction& instruction) {
  if (instruction.op == Op::Assign || instruction.op == Op::Exchange)
    return types_.isIndirect(instruction.place, body_) && !areViewsLive(instruction.operand());
  bool runsCode = instruction.op == Op::Call
                      ? !contracts_[instruction.detail.callee().function].storesLiveViews
                      : instruction.op == Op::Drop;
  return runsCode && llvm::any_of(instruction.operands, [&](LocalId id) {
           return leadsToViewVariable(body_.locals[id].type);
         });
}

void Liveness::forgetViewVariables() {
  forget([&](LocalId id) { return isExposed_[id] || leadsToViewVariable(body_.locals[id].type); });
}

void Liveness::transfer(const Instruction& instruction) {
  forgetInvalidated(instruction);
  if (mayStoreStaleView(instruction)) forgetViewVariables();
  if (instruction.result && held_[instruction.result].any())
    know(instruction.result, givesLive(instruction));
  learnFrom(instruction);
  ir::forEachUse(instruction, [&](LocalId local) {
    if (lastUse_[local] == &instruction) know(local, false);
  });
}

void Liveness::learnFrom(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::CheckLive:
      for (LocalId id = instruction.operand(); id && isPointer(id) && !isExposed_[id];
           id = copiedFrom_.lookup(id))
        know(id, true);
      return;
    case Op::Read:
      if (instruction.place.isLocal() && isPointer(instruction.place.base))
        copiedFrom_[instruction.result] = instruction.place.base;
      return;
    case Op::Init:
    case Op::Assign:
    case Op::Exchange: return noteStore(instruction);
    case Op::Constant:
    case Op::Global:
    case Op::SizeValue:
    case Op::Compute:
    case Op::Convert:
    case Op::Construct:
    case Op::Call:
    case Op::Move:
    case Op::Take:
    case Op::Release:
    case Op::RefOf:
    case Op::End:
    case Op::Drop:
    case Op::Retain:
    case Op::Tag:
    case Op::CheckIndex:
    case Op::CheckUnlent:
    case Op::Length:
    case Op::View:
    case Op::StackAlloc:
    case Op::StackFree:
    case Op::Upcast:
    case Op::Downcast:
    case Op::IsInstance:
    case Op::Retype:
    case Op::Isolate:
    case Op::Open:
    case Op::Close:
    case Op::Jump:
    case Op::Branch:
    case Op::Return:
    case Op::Unreachable: return;
  }
}

void Liveness::forgetInvalidated(const Instruction& instruction) {
  Invalidated invalidated = effects_.of(instruction, body_);
  if (invalidated.none()) return;
  uint16_t depth = body_.depthOf(instruction.pureBlock);
  forget([&](LocalId id) {
    bool isFrozen = body_.locals[id].frozenAtDepth <= depth && isPointer(id);
    return !isFrozen && (invalidated & held_[id]).any();
  });
}

void Liveness::noteStore(const Instruction& store) {
  const ir::Place& place = store.place;
  if (types_.isIndirect(place, body_)) return;
  if (!isExposed_[place.base]) {
    know(place.base, isLive(store.operand()) && (place.isLocal() || isLive(place.base)));
  } else if (!areViewsLive(store.operand())) {
    forgetViewVariables();
  } else if (place.isLocal()) {
    know(place.base, true);
  }
  if (isPointer(place.base)) copiedFrom_.clear();
}

bool Liveness::givesLive(const Instruction& instruction) {
  const ir::Place& place = instruction.place;
  switch (instruction.op) {
    case Op::Constant:
    case Op::Global:
    case Op::StackAlloc: return true;
    case Op::Read:
    case Op::Move:
    case Op::Take: return holdsLive(place);
    case Op::RefOf:
      if (types_.isRefToView(body_.locals[instruction.result].type))
        return areViewsLive(place.base);
      return !types_.isIndirect(place, body_) || isLive(place.base);
    case Op::Construct:
    case Op::View:
    case Op::Upcast:
    case Op::Downcast:
      return llvm::all_of(instruction.operands, [&](LocalId id) { return isLive(id); });
    case Op::Call: return returnsLive(instruction);
    case Op::SizeValue:
    case Op::Compute:
    case Op::Convert:
    case Op::Release:
    case Op::Init:
    case Op::Assign:
    case Op::Exchange:
    case Op::End:
    case Op::Drop:
    case Op::Retain:
    case Op::Tag:
    case Op::CheckLive:
    case Op::CheckIndex:
    case Op::CheckUnlent:
    case Op::Length:
    case Op::StackFree:
    case Op::IsInstance:
    case Op::Retype:
    case Op::Isolate:
    case Op::Open:
    case Op::Close:
    case Op::Jump:
    case Op::Branch:
    case Op::Return:
    case Op::Unreachable: break;
  }
  return false;
}

/// What a live place owns is live, and the place's checks come right before each access.
bool Liveness::holdsLive(const ir::Place& place) {
  Invalidated held = effects_.pointersIn(types_.typeOf(place, body_));
  if (held.none()) return true;
  bool isThroughRef = types_.isRefToView(body_.locals[place.base].type) && !place.isLocal();
  if (isThroughRef || (isExposed_[place.base] && !types_.isIndirect(place, body_)))
    return areOnlyViews(held) && areViewsLive(place.base);
  return !types_.isIndirect(place, body_) && isLive(place.base);
}

bool Liveness::returnsLive(const Instruction& call) {
  ir::Builtin builtin = module_.functions[call.detail.callee().function].builtin;
  // Unsafe code answers for staying inside the array, which is all that could make these stale.
  if (builtin == ir::Builtin::UnsafeStart || builtin == ir::Builtin::UnsafeAdd)
    return isLive(call.operand());
  return contracts_[call.detail.callee().function].isResultLive;
}

} // namespace glen::opt
