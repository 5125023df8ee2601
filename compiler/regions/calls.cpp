// Calls: the callee's regions are matched with the caller's.
#include "regions/function_checker.h"

namespace glen::regions {

using ir::LocalId;
using ir::Permission;
using ir::TypeId;

void FunctionChecker::visitCall(const ir::Instruction& instruction) {
  const ir::Callee& callee = instruction.detail.callee();
  Location location = instruction.location;
  if (callee.function && program_.functions[callee.function].isNested()) {
    auto arguments =
        llvm::map_to_vector(instruction.operands, [&](LocalId id) { return locals_[id]; });
    Regions written;
    locals_[instruction.result] = applySummary(callee.function, arguments, location, written);
    return checkOpenedCall(instruction, written);
  }
  CallState call = beginCall(instruction);
  const ir::Signature& signature = *call.signature;
  if (callee.bound && !signature.isPure) callImpureBound(location, {});
  passArguments(call);
  checkTypeArguments(call);
  Shape result = shapeIn(call, signature.result, call.ambient, solver_.any());
  for (Region slot : result.slots) mergeSources(call, slot);
  checkWitnesses(call);

  for (const CalleeRegion& region : call.regions) {
    if (region.permission != Permission::Immutable || call.written.empty()) continue;
    Regions others = call.written;
    others.append(call.reached);
    for (Region source : region.sources)
      obligations_.push_back({Obligation::Kind::Separate, location, call.name, source, others});
    if (region.showsSharedData)
      obligations_.push_back(
          {Obligation::Kind::Separate, location, call.name, solver_.any(), others});
  }
  if (!shapes_.ownsData(typeOf(instruction.result)))
    result.home = {};
  else
    solver_.demandWrite(result.home, {Write::Kind::Create, location});
  bool isAllHome = llvm::all_of(result.slots, [&](Region slot) { return slot == call.home; }) &&
                   result.home == call.home;
  if (isAllHome && callee.function && !isDefaultMentioned(program_.functions[callee.function]) &&
      !mayKeepAnyPointer(program_.functions[callee.function]))
    freshResults_.insert(instruction.result);
  locals_[instruction.result] = std::move(result);
  if (callee.bound && !signature.isPure) call.written.push_back(named(word::TypeParametersRegion));
  checkOpenedCall(instruction, call.written);
}

FunctionChecker::CallState FunctionChecker::beginCall(const ir::Instruction& instruction) {
  const ir::Callee& callee = instruction.detail.callee();
  CallState call{.instruction = &instruction,
                 .callee = &callee,
                 .signature = &program_.signatureOf(callee, function_)};
  bool isPure = call.signature->isPure;
  auto add = [&](Symbol name, Permission permission) {
    call.regions.push_back({name, permission, solver_.fresh(), permission != Permission::Writable});
    return call.regions.back().variable;
  };
  if (callee.bound) {
    // A bound is written in terms of this function's own regions.
    const ir::Bound& bound = function_.generics->bounds[callee.bound];
    call.name = bound.name;
    call.home = call.ambient = bound.ambientRegion ? named(bound.ambientRegion) : default_;
    if (isPure) call.home = solver_.fresh();
  } else {
    const ir::Function& function = program_.functions[callee.function];
    call.name = function.nominal && types_.nominals[function.nominal].isFunctionType
                    ? Symbol()
                    : function.name;
    call.generics = function.generics;
    for (const ir::RegionParameter& region : function.generics->regions) {
      Region variable = add(region.name, isPure ? Permission::Immutable : region.permission);
      if (call.regions.back().permission == Permission::Writable) call.home = variable;
    }
    if (!call.home) call.home = add({}, Permission::Writable);
    call.ambient = call.home;
  }
  if (isPure) call.ambient = add({}, Permission::Immutable);
  for (auto [index, type] : llvm::enumerate(callee.typeArguments)) {
    Shape shape = freshShape(type);
    if (index < callee.regions.size())
      annotate(type, callee.regions[index], shape, instruction.location);
    call.typeArguments.push_back(shape.slots);
  }
  return call;
}

FunctionChecker::CalleeRegion* FunctionChecker::findRegion(CallState& call, Region variable) {
  auto* found = llvm::find_if(
      call.regions, [&](const CalleeRegion& region) { return region.variable == variable; });
  return found == call.regions.end() ? nullptr : found;
}

/// The shape of a type from the callee's signature or bounds.
Shape FunctionChecker::shapeIn(CallState& call, const ir::AnnotatedType& type, Region ambient,
                               Region views) {
  auto regionOf = [&](Symbol name) {
    for (const CalleeRegion& region : call.regions)
      if (region.name == name) return region.variable;
    if (name == word::Any || !call.generics) return named(name);
    return call.home;
  };
  Frame frame{regionOf, ambient, views};
  if (call.generics) frame.substitution = {call.generics->parameters, call.callee->typeArguments};
  frame.arguments = call.typeArguments;
  Symbol home = shapes_.homeOf(type);
  return {home ? regionOf(home) : call.home, shapes_.instantiate(type, frame)};
}

void FunctionChecker::passArguments(CallState& call) {
  const ir::Instruction& instruction = *call.instruction;
  SmallVector<Shape, 4> parameters;
  auto isWritable = [&](Region variable) {
    CalleeRegion* region = findRegion(call, variable);
    return region && region->permission == Permission::Writable;
  };
  for (auto [parameter, argument] : llvm::zip(call.signature->parameters, instruction.operands)) {
    Shape shape = shapeIn(call, parameter.type, call.ambient,
                          call.signature->isPure ? Region() : solver_.any());
    if (!shapes_.ownsData(typeOf(argument))) shape.home = {};
    if (shape.home && call.signature->isPure) {
      diagnostics_
          .error(ErrorKind::RegionPureOwner, instruction.location,
                 format("`{0}` is pure, so it cannot take the owner `{1}`", call.name,
                        types_.name(typeOf(argument))))
          .help("lend it with `&`");
    }
    // What a callee could store in a writable parameter must be in the region that is there.
    if (shape.home || llvm::any_of(shape.slots, isWritable)) {
      for (Region slot : shape.slots)
        if (CalleeRegion* region = findRegion(call, slot)) region->merges = false;
      call.reached.append(locals_[argument].slots);
    }
    parameters.push_back(std::move(shape));
  }
  ir::FunctionId callee = instruction.detail.callee().function;
  Write::Kind kind = callee && program_.isLibrary(program_.functions[callee])
                         ? Write::Kind::LibraryCall
                         : Write::Kind::Call;
  // The demand comes first, so that an error names the call that writes.
  for (CalleeRegion& region : call.regions)
    if (region.permission == Permission::Writable)
      solver_.demandWrite(region.variable, {kind, instruction.location, call.name});
  for (auto [parameter, argument] :
       llvm::zip(parameters, instruction.operands.take_front(passedCount(call))))
    passArgument(call, argument, parameter);
}

/// A pure function value whose result has no pointers can neither write nor keep what it is given.
/// Its arguments may then be in any region, whatever those of its type are.
size_t FunctionChecker::passedCount(const CallState& call) {
  const ir::Instruction& instruction = *call.instruction;
  ir::NominalId interface =
      call.callee->function ? program_.functions[call.callee->function].nominal : ir::NominalId();
  TypeId result = typeOf(instruction.result);
  bool keepsNothing = interface && types_.nominals[interface].isPureFunctionType &&
                      shapes_.slotsOf(result).empty() && !types_[result].hasParameter;
  return keepsNothing ? 1 : instruction.operands.size();
}

void FunctionChecker::passArgument(CallState& call, LocalId argument, const Shape& parameter) {
  Shape given = locals_[argument];
  Shape wanted = parameter;
  auto isReadOnlyView = [&](TypeId type) { return shapes_.isReadOnlyView(type); };
  if (wanted.home) call.written.push_back(wanted.home);
  for (auto [source, target] : llvm::zip(given.slots, wanted.slots)) {
    CalleeRegion* region = findRegion(call, target);
    if (!region) continue;
    if (region->permission == Permission::Writable) call.written.push_back(target);
    region->sources.push_back(source);
    const NamedRegion* name = solver_.nameOf(source);
    region->showsSharedData |= name && name->permission == Permission::Immutable &&
                               name->role == NamedRegion::Role::Declared &&
                               mayFreeSharedData(root_) &&
                               types_.mentions(typeOf(argument), isReadOnlyView);
    if (region->merges) target = source;
  }
  flow(given, wanted, typeOf(argument), call.instruction->location);
}

void FunctionChecker::checkTypeArguments(CallState& call) {
  if (!call.generics) return;
  Location location = call.instruction->location;
  bool canWrite = !call.written.empty();
  for (auto [position, parameter, argument, slots] :
       llvm::enumerate(call.generics->parameters, call.callee->typeArguments, call.typeArguments)) {
    if (types_.promises(parameter).isLocal) checkLocalArgument(call, position);
    checkIsolatedArgument(call, position);
    // A callee gets an owner to drop from data that it can write, or from a bound. What a pure
    // bound gives is held to a stricter rule.
    auto givesOwner = [&](const ir::Bound& bound) {
      return !bound.signature.isPure && mayDropResult(bound, parameter);
    };
    if (!canWrite && llvm::none_of(call.generics->bounds, givesOwner)) continue;
    Regions dropped;
    shapes_.addDropWrites(argument, slots, dropped);
    for (Region region : dropped) solver_.demandWrite(region, {Write::Kind::Drop, location});
    call.written.append(dropped);
    if (types_[argument].hasParameter && !types_.isCopyable(argument))
      call.reached.push_back(named(word::TypeParametersRegion));
  }
}

/// The callee takes all that a `T local` points to to be in its default region.
void FunctionChecker::checkLocalArgument(CallState& call, size_t position) {
  Location location = call.instruction->location;
  TypeId argument = call.callee->typeArguments[position];
  checkHideable(argument, location);
  checkHidesNoIsolate(argument, location);
  for (Region slot : call.typeArguments[position]) solver_.unify(slot, call.home, location);
  if (mentionsLocal(argument)) solver_.unify(call.home, default_, location);

  // A cast of the parameter itself takes it to point to where it lies, which may be in any region
  // of the callee's.
  bool isCast = llvm::any_of(call.generics->interfaces, [&](const ir::InterfaceBound& bound) {
    return bound.type == call.generics->parameters[position];
  });
  bool mayPoint = !call.typeArguments[position].empty() ||
                  (mentionsLocal(argument) && !types_.is(argument, ir::TypeKind::Parameter));
  if (!isCast || !mayPoint) return;
  for (const CalleeRegion& region : call.regions)
    for (Region source : region.sources) solver_.unify(source, call.home, location);
}

/// Whether generic code could drop a `parameter` that `bound` gives it.
bool FunctionChecker::mayDropResult(const ir::Bound& bound, TypeId parameter) {
  TypeId result = bound.signature.result.id;
  return !types_.isCopyable(result) && !types_.isLinear(parameter) &&
         types_.mentions(result, [&](TypeId type) { return type == parameter; });
}

/// Gives a merging region its value, now that something other than the arguments needs one.
void FunctionChecker::mergeSources(CallState& call, Region variable) {
  CalleeRegion* region = findRegion(call, variable);
  if (!region || !std::exchange(region->merges, false) || region->sources.empty()) return;
  auto isSame = [&](Region source) {
    return solver_.find(source) == solver_.find(region->sources.front());
  };
  Location location = call.instruction->location;
  if (llvm::all_of(region->sources, isSame))
    return solver_.unify(variable, region->sources.front(), location);
  for (Region source : region->sources) solver_.addFlow(source, variable, location);
}

} // namespace glen::regions
