#include "opt/effects.h"

namespace glen::opt {
namespace {

using ir::TypeId;

/// References take the odd bits, and views the even ones above `SharedBit`.
size_t referenceBit(TypeId object) { return (2 * size_t{object.index % 127}) + 1; }
size_t viewBit(TypeId element) { return (2 * size_t{element.index % 127}) + 2; }

} // namespace

Effects::Effects(mono::Module& module) : module_(module), types_(module.types) {
  for (const auto& [interface, implementers] : module.implementers)
    for (TypeId type : implementers) interfaces_[type].push_back(interface);
  for (ir::FunctionId id : module.functions.ids()) nodeOf({id, {}});
  // Nodes for drops are added as they are found.
  SmallVector<NodeId> changed;
  for (size_t index = 0; index < nodes_.size(); ++index) {
    NodeId id(index);
    mono::forEachStarted(module, nodes_[id].activity, [&](mono::Activity started) {
      NodeId callee = nodeOf(started);
      nodes_[callee].starters.push_back(id);
    });
    if (nodes_[id].invalidated.any()) changed.push_back(id);
  }
  while (!changed.empty()) {
    const Node& node = nodes_[changed.pop_back_val()];
    for (NodeId starter : node.starters) {
      Invalidated& theirs = nodes_[starter].invalidated;
      if ((node.invalidated & ~theirs).none()) continue;
      theirs |= node.invalidated;
      changed.push_back(starter);
    }
  }
}

Effects::NodeId Effects::nodeOf(mono::Activity activity) {
  auto [id, isNew] = ids_.try_emplace({activity.function, activity.dropped}, nodes_.size());
  if (isNew) nodes_.add({activity, direct(activity), {}});
  return id->second;
}

Invalidated Effects::pointersIn(TypeId type) {
  Invalidated bits;
  if (types_.traits(type).isImmutable || types_.isObject(type)) return bits;
  if (types_.isReference(type)) return bits.set(referenceBit(types_[type].element()));
  if (types_.canBeStale(type)) return bits.set(viewBit(types_[type].element()));
  if (auto known = pointers_.find(type); known != pointers_.end()) return known->second;
  for (TypeId part : types_.parts(type)) bits |= pointersIn(part);
  return pointers_[type] = bits;
}

Invalidated Effects::of(const ir::Instruction& instruction, const ir::Body& body) {
  std::optional<mono::Activity> activity = mono::activityOf(instruction, body);
  return activity ? nodes_[nodeOf(*activity)].invalidated : direct(instruction, body);
}

Invalidated Effects::direct(const ir::Instruction& instruction, const ir::Body& body) {
  if (instruction.op != ir::Op::Release && instruction.op != ir::Op::Downcast) return {};
  TypeId type = body.locals[instruction.operands.front()].type;
  if (instruction.op == ir::Op::Release) return ofFreeing(type);
  return types_.is(type, ir::NominalKind::SharedInterface) ? ofFreeing(type) : Invalidated();
}

Invalidated Effects::direct(mono::Activity activity) {
  if (activity.dropped) return ofFreeing(activity.dropped);
  const mono::Instance& function = module_.functions[activity.function];
  if (function.builtin == ir::Builtin::Pop || function.builtin == ir::Builtin::ShrinkLength)
    return ofContents(function.typeArguments.front());
  Invalidated invalidated;
  if (!function.body) return invalidated;
  for (const ir::Block& block : function.body->blocks)
    for (const ir::Instruction& instruction : block.instructions)
      invalidated |= direct(instruction, *function.body);
  return invalidated;
}

/// What freeing a value's own cell invalidates, if it has one.
Invalidated Effects::ofFreeing(TypeId type) {
  Invalidated invalidated;
  bool isShared = type == ir::StrType || types_.is(type, ir::TypeKind::SharedArray) ||
                  types_.is(type, ir::NominalKind::SharedInterface);
  if (!isShared && !types_.isObject(type)) return invalidated;
  invalidated.set(isShared ? SharedBit : referenceBit(type));
  for (TypeId interface : interfaces_.lookup(type)) invalidated.set(referenceBit(interface));
  for (TypeId part : types_.parts(type)) invalidated |= ofContents(part);
  return type == ir::StrType ? invalidated | ofContents(ir::ByteType) : invalidated;
}

/// The views that could show a value of this type, or any part that it has in place.
Invalidated Effects::ofContents(TypeId type) {
  if (auto known = contents_.find(type); known != contents_.end()) return known->second;
  Invalidated invalidated;
  invalidated.set(viewBit(type));
  if (!module_.layouts.isPointer(type))
    for (TypeId part : types_.parts(type)) invalidated |= ofContents(part);
  return contents_[type] = invalidated;
}

} // namespace glen::opt
