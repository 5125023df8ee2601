#include "sema/write/ir_builder.h"

#include "llvm/Support/SaveAndRestore.h"

namespace glen::sema {

using ir::LocalId;
using ir::Op;

IrBuilder::IrBuilder(ir::Program& program) : program_(program), current_(body_.blocks.add({})) {
  constexpr size_t UsualLocals = 64;
  constexpr size_t UsualBlocks = 16;
  body_.blocks.reserve(UsualBlocks);
  labels_.reserve(UsualBlocks);
  body_.locals.reserve(UsualLocals);
  states_.reserve(UsualLocals);
}

/// Until now, a terminator's targets have been labels.
ir::Body IrBuilder::finish() {
  for (ir::Block& block : body_.blocks)
    for (ir::BlockId& target : block.instructions.back().targets)
      if (target) target = labels_[Label(target.index)].block;
  body_.locals.shrinkToFit();
  return std::move(body_);
}

LocalId IrBuilder::addLocal(ir::TypeId type, Location location) {
  states_.add(State::Temporary);
  return body_.locals.add(
      {.type = type, .location = location, .lifetime = nextLifetime_++, .pureBlock = pureBlock_});
}

void IrBuilder::emit(const ir::Instruction& instruction, ArrayRef<LocalId> operands) {
  if (ir::consumesOperands(instruction.op))
    for (LocalId operand : operands) consume(operand);
  if (!current_) return;
  ir::Instruction& added = pending_.emplace_back(instruction);
  added.operands = program_.arena.copy(operands);
  added.pureBlock = pureBlock_;
  if (!instruction.isTerminator()) return;
  body_.blocks[std::exchange(current_, {})].instructions.assign(pending_.begin(), pending_.end());
  pending_.clear();
}

LocalId IrBuilder::emitValue(ir::TypeId type, ir::Instruction instruction,
                             ArrayRef<LocalId> operands) {
  instruction.result = addLocal(type, instruction.location);
  emit(instruction, operands);
  // A constant's strings are never freed, so nothing needs to count them.
  if (instruction.op != Op::Constant) addTemporary(instruction.result);
  return instruction.result;
}

void IrBuilder::begin(Label label) {
  if (!labels_[label].isReachable) return;
  current_ = labels_[label].block = body_.blocks.add({.isInLoop = loopDepth_ > 0});
}

ir::BlockId IrBuilder::aim(Label label) {
  labels_[label].isReachable |= static_cast<bool>(current_);
  return ir::BlockId(label.index);
}

void IrBuilder::jump(Label target, Location location) {
  emit({.op = Op::Jump, .location = location, .targets = {aim(target), {}}});
}

void IrBuilder::branch(LocalId condition, Label then, Label otherwise, Location location) {
  emit({.op = Op::Branch, .location = location, .targets = {aim(then), aim(otherwise)}}, condition);
}

void IrBuilder::pushScope(bool isPure, Location location) {
  scopes_.emplace_back(entries_.size(), nextLifetime_++, pureBlock_);
  if (!isPure) return;
  auto depth = static_cast<uint16_t>(body_.depthOf(pureBlock_) + 1);
  pureBlock_ = body_.pureBlocks.add({location, pureBlock_, depth});
}

void IrBuilder::popScope(Location location) {
  Scope scope = scopes_.pop_back_val();
  emitScopeExit(scope, entries_.size(), location);
  for (LocalId id : llvm::drop_begin(entries_, scope.firstEntry)) leave(id);
  for (LocalId id : scope.variables) leave(id);
  entries_.resize(scope.firstEntry);
}

void IrBuilder::unwind(size_t count, Location location, llvm::function_ref<void()> exit) {
  llvm::SaveAndRestore pureBlock(pureBlock_);
  size_t endEntry = entries_.size();
  for (size_t index : llvm::reverse(llvm::seq(count, scopes_.size()))) {
    // Deferred code opens scopes of its own.
    Scope scope = scopes_[index];
    emitScopeExit(scope, endEntry, location);
    endEntry = scope.firstEntry;
  }
  exit();
}

void IrBuilder::emitScopeExit(const Scope& scope, size_t endEntry, Location location) {
  exitDropCount_ += endEntry - scope.firstEntry + scope.plainCells.size();
  if (hasTooManyDrops()) return;
  for (size_t entry : llvm::reverse(llvm::seq(scope.firstEntry, endEntry)))
    emitEnd(entries_[entry], location);
  for (LocalId cell : llvm::reverse(scope.plainCells)) emitEnd(cell, location);
  for (LocalId span : llvm::reverse(scope.stackMemory))
    emit({.op = Op::StackFree, .location = location}, span);
  pureBlock_ = scope.outerPureBlock;
}

void IrBuilder::emitEnd(LocalId id, Location location) {
  if (states_[id] == State::Deferred && current_) {
    size_t localsBefore = body_.locals.size();
    deferred_[id]();
    exitDropCount_ += body_.locals.size() - localsBefore;
  } else if (states_[id] == State::Opening) {
    const Opening& opening = openings_.at(id);
    emit({.op = Op::Close, .location = location, .detail = opening.permission}, opening.opened);
  } else if (states_[id] == State::FollowedVariable ||
             (states_[id] != State::Consumed && program_.types.needsDrop(local(id).type))) {
    emit({.op = Op::End, .location = location, .place = {id, {}}});
  }
}

void IrBuilder::addVariable(LocalId id) {
  states_[id] = State::Variable;
  scopes_.back().variables.push_back(id);
  ir::Traits traits = program_.types.traits(local(id).type);
  if (traits.isPlain)
    local(id).lifetime = scopes_.back().lifetime;
  else
    entries_.push_back(id);
}

void IrBuilder::addCellOfPlainVariable(LocalId id) {
  states_[id] = State::Variable;
  scopes_.back().variables.push_back(id);
  scopes_.back().plainCells.push_back(id);
}

void IrBuilder::followMoves(LocalId id) {
  states_[id] = State::FollowedVariable;
  if (program_.types.traits(local(id).type).isPlain) entries_.push_back(id);
}

void IrBuilder::defer(std::function<void()> write, Location location) {
  LocalId id = addLocal(ir::VoidType, location);
  states_[id] = State::Deferred;
  deferred_[id] = std::move(write);
  entries_.push_back(id);
}

void IrBuilder::addOpening(LocalId opened, ir::Permission permission, OpenFor extent) {
  LocalId id = addLocal(ir::VoidType, local(opened).location);
  states_[id] = State::Opening;
  openings_[id] = {opened, permission, extent};
  // The borrow ends before its opening does.
  entries_.insert(
      !entries_.empty() && entries_.back() == opened ? entries_.end() - 1 : entries_.end(), id);
}

void IrBuilder::closeOpenings(size_t start, LocalId kept, Location location) {
  auto isOpening = [&](LocalId id) { return states_[id] == State::Opening; };
  for (LocalId id : llvm::reverse(ArrayRef(entries_).drop_front(start).drop_until(isOpening)))
    if (id != kept) endNow(id, location);
}

void IrBuilder::closeCallOpenings(size_t start, Location location) {
  for (LocalId id : llvm::reverse(llvm::drop_begin(entries_, start))) {
    if (!isOpenFor(id, OpenFor::Call)) continue;
    LocalId opened = openings_.at(id).opened;
    if (llvm::is_contained(llvm::drop_begin(entries_, start), opened)) endNow(opened, location);
    endNow(id, location);
  }
}

void IrBuilder::addTemporary(LocalId id) {
  ir::Traits traits = program_.types.traits(local(id).type);
  if (traits.needsDrop() || traits.isView) entries_.push_back(id);
}

void IrBuilder::consume(LocalId id) {
  if (states_[id] == State::Temporary) states_[id] = State::Consumed;
}

void IrBuilder::endNow(LocalId id, Location location) {
  emitEnd(id, location);
  states_[id] = State::Consumed;
}

void IrBuilder::addStackMemory(LocalId span) {
  local(span).lifetime = scopes_.back().lifetime;
  scopes_.back().stackMemory.push_back(span);
}

void IrBuilder::endStatement(size_t start, Location location) {
  ir::Types& types = program_.types;
  auto isVariable = [&](LocalId id) { return states_[id] == State::Variable; };
  bool extendsTemporaries = llvm::any_of(llvm::drop_begin(entries_, start), [&](LocalId id) {
    ir::TypeId type = local(id).type;
    return isVariable(id) && (types.isView(type) || types.is(type, ir::TypeKind::Borrow));
  });
  auto mustStay = [&](LocalId id) {
    return states_[id] == State::FollowedVariable || states_[id] == State::Deferred ||
           isOpenFor(id, OpenFor::Block);
  };
  auto ends = [&](LocalId id) {
    return !isVariable(id) && !mustStay(id) &&
           (!extendsTemporaries || states_[id] == State::Consumed || states_[id] == State::Opening);
  };
  for (LocalId id : llvm::reverse(llvm::drop_begin(entries_, start))) {
    if (!ends(id)) continue;
    emitEnd(id, location);
    leave(id);
  }
  // Variables that need no drop have served their purpose here, which keeps early exits cheap.
  auto isDone = [&](LocalId id) {
    return ends(id) ||
           (!mustStay(id) && !types.needsDrop(local(id).type) && !types.isView(local(id).type));
  };
  entries_.erase(
      std::remove_if(entries_.begin() + static_cast<ptrdiff_t>(start), entries_.end(), isDone),
      entries_.end());
}

} // namespace glen::sema
