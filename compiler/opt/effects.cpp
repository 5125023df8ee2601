#include "opt/effects.h"

namespace glen::opt {
namespace {

using ir::TypeId;

/// References take the odd bits, and views the even ones above `SharedBit`.
size_t referenceBit(TypeId object) { return (2 * size_t{object.index % 127}) + 1; }
size_t viewBit(TypeId element) { return (2 * size_t{element.index % 127}) + 2; }

} // namespace

Effects::Effects(mono::Module& module)
    : module_(module), types_(module.types), graph_(module), invalidated_(graph_.size()) {
  for (const auto& [interface, implementers] : module.implementers)
    for (TypeId type : implementers) interfaces_[type].push_back(interface);
  for (TypeId type : module.castTypes) foreignViews_ |= ofContents(type);
  for (auto [type, owner] : module.tiedViews) foreignViews_ |= ofContents(type);
  graph_.forEachComponent([&](ArrayRef<mono::CallNode> members, bool /*isCycle*/) {
    Invalidated all;
    for (mono::CallNode node : members) {
      all |= direct(graph_.activityOf(node));
      for (mono::CallNode callee : graph_.successorsOf(node)) all |= invalidated_[callee];
    }
    for (mono::CallNode node : members) invalidated_[node] = all;
  });
}

/// A view of foreign memory has every bit.
Invalidated Effects::viewsAmong(const Invalidated& bits) {
  static const Invalidated views = [] {
    Invalidated even;
    for (size_t bit = 2; bit < even.size(); bit += 2) even.set(bit);
    return even;
  }();
  return bits.all() ? bits : bits & views;
}

Invalidated Effects::pointersIn(TypeId type) {
  Invalidated bits;
  if (types_.traits(type).isImmutable || types_.isObject(type)) return bits;
  if (types_.isReference(type)) return bits.set(referenceBit(types_[type].element()));
  if (types_.isRefToView(type)) return viewsAmong(pointersIn(types_[type].element()));
  if (types_.canBeStale(type)) {
    size_t bit = viewBit(types_[type].element());
    return foreignViews_.test(bit) ? bits.set() : bits.set(bit);
  }
  if (auto known = pointers_.find(type); known != pointers_.end()) return known->second;
  for (TypeId part : types_.parts(type)) bits |= pointersIn(part);
  return pointers_[type] = bits;
}

Invalidated Effects::of(const ir::Instruction& instruction, const ir::Body& body) {
  mono::CallNode started = graph_.startedBy(instruction, body);
  return started ? invalidated_[started] : direct(instruction, body);
}

Invalidated Effects::direct(const ir::Instruction& instruction, const ir::Body& body) {
  if (instruction.op == ir::Op::Release) return ofFreeing(body.locals[instruction.operand()].type);
  bool movesOut = (instruction.op == ir::Op::Exchange || instruction.op == ir::Op::Take) &&
                  types_.isIndirect(instruction.place, body);
  return movesOut ? ofMovingOut(body.locals[instruction.result].type) : Invalidated();
}

Invalidated Effects::ofMovingOut(TypeId type) {
  return Invalidated().set(SharedBit, types_.traits(type).holdsShared);
}

Invalidated Effects::direct(mono::Activity activity) {
  if (activity.dropped) return ofFreeing(activity.dropped);
  const mono::Instance& function = module_.functions[activity.function];
  if (llvm::is_contained({ir::Builtin::Pop, ir::Builtin::ShrinkLength, ir::Builtin::MoveElements},
                         function.builtin))
    return ofContents(function.typeArguments.front()) | ofMovingOut(function.typeArguments.front());
  if (function.builtin == ir::Builtin::TryRegrow)
    return ofFreeing(types_[function.signature.parameters.front().type.id].element());
  if (llvm::is_contained({ir::Builtin::Swap, ir::Builtin::TakeAt}, function.builtin))
    return ofMovingOut(function.typeArguments.front());
  Invalidated invalidated;
  // To its sender, what is sent is as good as freed, however deep.
  if (function.builtin == ir::Builtin::Sever) return invalidated.set();
  if (!function.body) return invalidated;
  for (const ir::Block& block : function.body->blocks)
    for (const ir::Instruction& instruction : block.instructions)
      invalidated |= direct(instruction, *function.body);
  return invalidated;
}

/// What freeing a value's own cell invalidates, if it has one.
Invalidated Effects::ofFreeing(TypeId type) {
  Invalidated invalidated;
  bool isShared = types_.isShared(type);
  if (!isShared && !types_.isObject(type)) return invalidated;
  if (!isShared) invalidated.set(referenceBit(type));
  for (TypeId interface : interfaces_.lookup(type)) invalidated.set(referenceBit(interface));
  for (TypeId part : types_.parts(type)) invalidated |= ofContents(part) | ofMovingOut(part);
  return type == ir::StrType ? invalidated | ofContents(ir::ByteType) : invalidated;
}

/// The views that could show a value of this type, or any part that it has in place.
Invalidated Effects::ofContents(TypeId type) {
  if (auto known = contents_.find(type); known != contents_.end()) return known->second;
  Invalidated invalidated;
  invalidated.set(viewBit(type));
  if (!types_.isHandle(type))
    for (TypeId part : types_.parts(type)) invalidated |= ofContents(part);
  return contents_[type] = invalidated;
}

} // namespace glen::opt
