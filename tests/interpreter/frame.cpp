#include "tests/interpreter/frame.h"

namespace glen::interpreter {
namespace {

using ir::LocalId;

const FrameLayout& layoutOf(Machine& machine, ir::FunctionId id) {
  std::optional<FrameLayout>& layout = machine.frameLayouts.grow(id);
  if (layout) return *layout;
  layout.emplace();
  for (const ir::Local& local : machine.module.functions[id].body->locals) {
    const Shape& shape = machine.shapes.of(local.type);
    layout->locals.add({&shape, layout->size});
    layout->size += shape.size;
    layout->hasFrozenMarks |= local.frozenAtDepth != ir::Local::NeverFrozen;
  }
  return *layout;
}

} // namespace

Frame::Frame(Machine& machine, ir::FunctionId id, Freezer::ScopeId scope, ArrayRef<Value> arguments)
    : machine(machine), function(machine.module.functions[id]), body(*function.body),
      rules(machine.rules.of(function)), layout_(layoutOf(machine, id)), callerSite_(machine.site),
      openBlocks_{{{}, scope, machine.freezer.now()}} {
  machine.budget.takeMemory(layout_.size * sizeof(Scalar));
  machine.budget.spendOnScalars(layout_.size);
  scalars_.resize(layout_.size);
  for (auto [index, argument] : llvm::enumerate(arguments)) define(LocalId(index), argument);
  markReadOnlyParameters();
}

void Frame::markReadOnlyParameters() {
  for (uint32_t index : rules.readOnlyParameters) {
    Scalar& parameter = scalarsOf(LocalId(index)).front();
    Pointer pointer = parameter.pointer();
    if (pointer.readOnlyAtDepth == 0) pointer.readOnlyAtDepth = machine.depth;
    parameter = Scalar(pointer);
  }
}

void Frame::leave() {
  enterPureBlock({});
  endViewedLocals([](const ViewedLocal&) { return true; });
  machine.budget.returnMemory(layout_.size * sizeof(Scalar));
}

void Frame::advanceTo(const ir::Instruction& instruction) {
  machine.site = function.usesCallerSite ? callerSite_ : instruction.location;
  if (instruction.pureBlock != openBlocks_.back().id) enterPureBlock(instruction.pureBlock);
  // No instruction marks the end of a scope, but results are numbered in source order. That of an
  // `Exchange` is an exception, as ownership may have added it. So are those after the last scope.
  if (!viewed_.empty() && instruction.result && instruction.op != ir::Op::Exchange &&
      instruction.result < lastScopeEnd_)
    endViewedLocals([&](const ViewedLocal& local) {
      return local.scopeEnd && local.scopeEnd <= instruction.result;
    });
  if (layout_.hasFrozenMarks)
    ir::forEachUse(instruction, [&](LocalId id) { holdTargetIfMarked(id); });
}

bool Frame::isOpen(ir::PureBlockId id) const {
  size_t depth = body.depthOf(id);
  return depth < openBlocks_.size() && openBlocks_[depth].id == id;
}

/// Makes `id` the innermost open block.
void Frame::enterPureBlock(ir::PureBlockId id) {
  if (!isOpen(id)) {
    enterPureBlock(body.pureBlocks[id].parent);
    Freezer::ScopeId scope = machine.freezer.openPureScope(body.pureBlocks[id].location);
    openBlocks_.push_back({id, scope, machine.freezer.now()});
  }
  while (openBlocks_.back().id != id) {
    machine.freezer.closeScope();
    openBlocks_.pop_back();
  }
}

/// The value of a pure block outlasts it, and then belongs to the block around it.
Epoch Frame::birthOf(LocalId id) const {
  ir::PureBlockId block = body.locals[id].pureBlock;
  while (!isOpen(block)) block = body.pureBlocks[block].parent;
  return openBlocks_[body.depthOf(block)].birth;
}

void Frame::endViewedLocals(llvm::function_ref<bool(const ViewedLocal&)> hasEnded) {
  llvm::erase_if(viewed_, [&](const ViewedLocal& local) {
    if (!hasEnded(local)) return false;
    machine.memory.end(local.allocation, machine.site);
    return true;
  });
}

void Frame::holdTargetIfMarked(LocalId id) {
  const ir::Local& local = body.locals[id];
  Shape::Kind kind = shapeOf(id).kind;
  bool isPointer = kind == Shape::Kind::Reference || kind == Shape::Kind::View;
  if (local.frozenAtDepth >= openBlocks_.size() || !isPointer || !scalarOf(id).hasValue()) return;
  if (AllocationId target = scalarOf(id).pointer().allocation)
    machine.freezer.holdMarked(target, openBlocks_[local.frozenAtDepth].scope, local.location);
}

ArrayRef<Scalar> Frame::valueOf(LocalId id) {
  ArrayRef<Scalar> value = scalarsOf(id);
  if (llvm::any_of(value, [](const Scalar& part) { return part.is(Scalar::Kind::Unset); }))
    stop(Rule::Unset, "this uses a local whose value was moved out or never set",
         body.locals[id].location, "this is the local");
  return value;
}

Value Frame::moveOut(LocalId id) {
  Value value(valueOf(id));
  llvm::fill(scalarsOf(id), Scalar());
  return value;
}

void Frame::define(LocalId id, ArrayRef<Scalar> value) {
  assert(value.size() == shapeOf(id).size);
  if (!viewed_.empty()) endViewedLocals([&](const ViewedLocal& local) { return local.id == id; });
  machine.budget.spendOnScalars(value.size());
  llvm::copy(value, scalarsOf(id).begin());
  if (layout_.hasFrozenMarks) holdTargetIfMarked(id);
}

void Frame::checkWrite(LocalId id) {
  if (openBlocks_.size() > 1) machine.freezer.checkChangeOfBorn(birthOf(id), "writes to");
  for (const ViewedLocal& local : viewed_)
    if (local.id == id) machine.freezer.checkChange(machine.memory[local.allocation], "writes to");
}

Pointer Frame::addressOf(LocalId id, LocalId view) {
  for (const ViewedLocal& local : viewed_)
    if (local.id == id) return {local.allocation};
  AllocationId allocation = machine.memory.add({.kind = Allocation::Kind::Local,
                                                .holder = machine.scheduler.current(),
                                                .length = 1,
                                                .capacity = 1,
                                                .birth = birthOf(id),
                                                .location = body.locals[id].location,
                                                .element = &shapeOf(id),
                                                .scalars = scalarsOf(id)});
  // The value of a block is still used after the scope in which it was made.
  LocalId scopeEnd = body.locals[id].scopeEnd;
  if (lastScopeEnd_ == LocalId(0))
    for (const ir::Local& local : body.locals)
      if (local.scopeEnd) lastScopeEnd_ = std::max(lastScopeEnd_, local.scopeEnd);
  viewed_.push_back({id, allocation, view < scopeEnd ? scopeEnd : LocalId()});
  return {allocation};
}

} // namespace glen::interpreter
