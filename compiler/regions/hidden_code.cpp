// Calls that may run a bound or an override. That code knows what the caller's type and region
// parameters stand for, so it may take two regions for one, where the caller keeps them apart: a
// `ReadOnlySpan<T>` is in `any'` if `T` is immutable, and so may a read-only region parameter be.
#include "regions/function_checker.h"

namespace glen::regions {

using ir::LocalId;
using ir::Permission;
using ir::TypeId;

/// Whether the call is of one of this function's bounds, or may hand one on.
bool FunctionChecker::mayRunBound(const ir::Instruction& call) const {
  const ir::Callee& callee = call.detail.callee();
  bool mayPassOn = !callee.witnesses.empty() ||
                   (callee.function && program_.functions[callee.function].isNested());
  return callee.bound || (mayPassOn && !root_.generics->bounds.empty());
}

/// A bound or an override may give a view of a string that it was given, whatever region the
/// signature promises.
bool FunctionChecker::mayGetForeignView(const ir::Instruction& call) {
  auto takesView = [&](LocalId id) { return types_.isRefToView(typeOf(id)); };
  auto hasInterface = [&](LocalId id) { return reach_.hasInterface(typeOf(id)); };
  if (!types_.isView(typeOf(call.result)) && llvm::none_of(call.operands, takesView)) return false;
  return mayRunBound(call) || llvm::any_of(call.operands, hasInterface);
}

/// A generic function takes a `ReadOnlySpan<T>` to be in a region that it can write, and a caller
/// may still give it text, which is in `any'`. That is sound only if no view comes back under the
/// name of that region.
bool FunctionChecker::canRelabelViews(const ir::Function& function) {
  if (function.generics->parameters.empty()) return false;
  bool namesWritable =
      llvm::any_of(function.generics->regions, [](const ir::RegionParameter& each) {
        return each.permission == Permission::Writable;
      });
  auto namesRegion = [&](const ir::AnnotatedType& type) {
    return shapes_.hasViewWithRegion(type.id) ||
           (namesWritable && types_.isView(type.id) && !type.regions.empty());
  };
  auto isIn = [&](const ir::Signature& signature) {
    return namesRegion(signature.result) ||
           llvm::any_of(signature.parameters, [&](const ir::Parameter& parameter) {
             bool leadsOut =
                 &signature != &function.signature || types_.isRefToView(parameter.type.id);
             return (leadsOut && namesRegion(parameter.type)) ||
                    reach_.hasCallableWithRefStruct(parameter.type.id);
           });
  };
  return isIn(function.signature) ||
         llvm::any_of(function.generics->bounds,
                      [&](const ir::Bound& bound) { return isIn(bound.signature); });
}

/// The regions whose data a bound or an override could show in a view of `element`s.
Regions FunctionChecker::regionsShownBy(const CallState& call, TypeId element) {
  const ir::Callee& callee = *call.callee;
  auto isOtherParameter = [&](TypeId type) {
    return shapes_.isOpaque(type) &&
           !types_.mentions(element, [&](TypeId inner) { return inner == type; });
  };
  Regions shown;
  for (auto [index, operand] : llvm::enumerate(call.instruction->operands)) {
    TypeId type = typeOf(operand);
    for (auto [slot, kind] : llvm::zip(locals_[operand].slots, shapes_.slotsOf(type)))
      if (kind != SlotKind::AlwaysAny && kind != SlotKind::Isolated) shown.push_back(slot);
    // The call that meets a bound sees into the type arguments, and an upcast into the object.
    bool isSeenElsewhere =
        callee.bound || index == program_.functions[callee.function].virtualParameter;
    bool hidesViews = types_.isView(type) && types_.nominalOf(types_.unborrowed(type));
    if (reach_.hasFieldInAny(type) || hidesViews ||
        (!isSeenElsewhere && types_.mentions(type, isOtherParameter)))
      shown.push_back(Solver::any());
  }
  return shown;
}

/// A `ReadOnlySpan<T>` that comes from a bound or an override may show anything that it was given.
void FunctionChecker::widenGenericViews(const CallState& call, Shape& result) {
  const ir::Instruction& instruction = *call.instruction;
  if (!call.callee->bound &&
      program_.functions[call.callee->function].kind != ir::FunctionKind::Virtual)
    return;
  auto receive = [&](Region target, TypeId element) {
    for (Region source : regionsShownBy(call, element))
      solver_.addFlow(source, target, instruction.location);
  };
  for (const GenericView& view : shapes_.genericViewsIn(typeOf(instruction.result))) {
    Region promised = std::exchange(result.slots[view.slot], solver_.fresh());
    solver_.addFlow(promised, result.slots[view.slot], instruction.location);
    receive(result.slots[view.slot], view.element);
  }
  for (LocalId operand : instruction.operands)
    if (types_.isRefToView(typeOf(operand)))
      for (const GenericView& view : shapes_.genericViewsIn(typeOf(operand)))
        receive(locals_[operand].slots[view.slot], view.element);
}

/// A callee takes its read-only regions to be apart from the data that it makes. If one of them
/// were `any'`, a bound or an override that takes `any'` could give that data back under its name.
void FunctionChecker::keepRegionsFromAny(CallState& call) {
  if (call.summary || !call.generics ||
      program_.functions[call.callee->function].kind == ir::FunctionKind::Virtual)
    return;
  auto require = [&](Region region) {
    obligations_.push_back(
        {Obligation::Kind::NotAny, call.instruction->location, call.name, region});
  };
  for (const ir::Bound& bound : call.generics->bounds) {
    auto takesAny = [&](const ir::Parameter& parameter) {
      return reach_.mentionsAny(parameter.type) ||
             llvm::is_contained(shapes_.slotsOf(parameter.type.id), SlotKind::Widening);
    };
    if (llvm::none_of(bound.signature.parameters, takesAny)) continue;
    SmallVector<ir::AnnotatedType, 2> outputs{bound.signature.result};
    for (const ir::Parameter& parameter : bound.signature.parameters)
      if (types_.isRefToView(parameter.type.id)) outputs.push_back(parameter.type);
    for (const ir::AnnotatedType& output : outputs)
      for (Region slot : shapeIn(call, output, Solver::any(), Solver::any()).slots)
        if (findRegion(call, slot)) require(slot);
  }
  for (auto [declared, parameter, argument] :
       llvm::zip(call.signature->parameters, call.parameters, call.instruction->operands)) {
    TypeId type = typeOf(argument);
    ArrayRef<SlotKind> kinds = shapes_.slotsOf(type);
    bool takesAny = namesAny(declared.type.regions) || reach_.hasCallableTakingAny(type) ||
                    llvm::is_contained(kinds, SlotKind::AlwaysAny);
    if (!takesAny || !reach_.hasInterface(type)) continue;
    for (size_t index = shapes_.isPointer(type) ? 1 : 0; index < kinds.size(); ++index)
      if (kinds[index] == SlotKind::Invariant && findRegion(call, parameter.slots[index]))
        require(locals_[argument].slots[index]);
  }
}

} // namespace glen::regions
