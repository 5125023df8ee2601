// Calls: the callee's regions are matched with the caller's.
#include "regions/function_checker.h"
#include "regions/sendable.h"

namespace glen::regions {

using ir::LocalId;
using ir::Permission;
using ir::TypeId;

/// `reached` has the regions that the call's arguments point into.
void FunctionChecker::noteWrites(const ir::Instruction& call, Regions written,
                                 ArrayRef<Region> reached) {
  if (!written.empty()) lastWrite_ = &call;
  auto hasInterface = [&](LocalId id) { return reach_.hasInterface(typeOf(id)); };
  // An object over a `T` may keep one of this function's bounds, for its drop or an override.
  auto mayKeepBound = [&](LocalId id) {
    return mayHoldUnseenPointer(typeOf(id)) &&
           (hasInterface(id) || reach_.hasDeclaredDrop(typeOf(id)));
  };
  bool runsKeptBound = hasImpureBound(*root_.generics) && llvm::any_of(call.operands, mayKeepBound);
  runsKeptBound_ |= runsKeptBound;
  if (!opensIsolates_) return;
  // An override may write all that its object can reach.
  if (!written.empty() && llvm::any_of(call.operands, hasInterface))
    llvm::copy_if(reached, std::back_inserter(written), [&](Region region) {
      const NamedRegion* name = solver_.nameOf(region);
      return !name || name->permission == Permission::Writable;
    });
  if (runsKeptBound) written.push_back(named(word::TypeParametersRegion));
  writesOfCalls_[&call] = std::move(written);
}

void FunctionChecker::visitCall(const ir::Instruction& instruction) {
  const ir::Callee& callee = instruction.detail.callee();
  Location location = instruction.location;
  hasForeignViews_ = hasForeignViews_ || mayGetForeignView(instruction);
  bool isImpureBound = callee.bound && !program_.signatureOf(callee, function_).isPure;
  if (isImpureBound) callImpureBound(location, {});
  if (isImpureBound && infers_) {
    visitBoundCall(instruction);
    return noteWrites(instruction, {named(word::TypeParametersRegion)}, /*reached=*/{});
  }
  if (callee.function && program_.functions[callee.function].isNested()) {
    auto arguments =
        llvm::map_to_vector(instruction.operands, [&](LocalId id) { return locals_[id]; });
    Regions written;
    locals_[instruction.result] = applySummary(callee.function, arguments, location, written);
    Regions reached;
    for (const Shape& argument : arguments) reached.append(argument.slots);
    return noteWrites(instruction, std::move(written), reached);
  }
  if (callee.function && whole_.inference.infers(callee.function) &&
      !whole_.summaryOf(callee.function)) {
    locals_[instruction.result] = freshShape(typeOf(instruction.result));
    return;
  }

  CallState call = beginCall(instruction);
  const ir::Signature& signature = *call.signature;
  Shape result = call.summary ? shapeIn(call, signature.result.id, call.summary->result)
                              : shapeIn(call, signature.result, call.ambient, Solver::any());
  size_t errorsBefore = diagnostics_.count();
  passArguments(call, result);
  if (!checkIsolatedArguments(call, errorsBefore)) {
    locals_[instruction.result] = freshShape(typeOf(instruction.result));
    return;
  }
  checkTypeArguments(call);
  for (Region slot : result.slots) mergeSources(call, slot);
  checkWitnesses(call);
  widenGenericViews(call, result);
  keepRegionsFromAny(call);
  for (const CalleeRegion& region : call.regions)
    if (region.permission == Permission::Immutable && !call.written.empty())
      requireSeparation(call, region);

  if (!shapes_.ownsData(typeOf(instruction.result)))
    result.home = {};
  else
    solver_.demandWrite(result.home, {Write::Kind::Create, location});
  auto isHome = [&](Region slot) { return slot == call.home || slot == Solver::own(); };
  if (result.home == call.home && llvm::all_of(result.slots, isHome) && callee.function &&
      !call.summary && !isDefaultMentioned(program_.functions[callee.function]) &&
      !mayKeepAnyPointer(program_.functions[callee.function]))
    freshResults_.insert(instruction.result);
  locals_[instruction.result] = std::move(result);
  if (isImpureBound) call.written.push_back(named(word::TypeParametersRegion));
  noteWrites(instruction, std::move(call.written), call.reached);
}

/// The call asks nothing here. Each caller checks it against what meets the bound.
void FunctionChecker::visitBoundCall(const ir::Instruction& instruction) {
  BoundCall call{instruction.detail.callee().bound};
  // A view that converts to `any'` is followed as that, by `checkOpenings`.
  auto pointsIntoOpening = [&](LocalId id) {
    for (auto [slot, kind] : llvm::zip(locals_[id].slots, shapes_.slotsOf(typeOf(id))))
      if (const NamedRegion* name = solver_.nameOf(slot);
          name && name->role == NamedRegion::Role::Opened && kind != SlotKind::Widening)
        return true;
    return false;
  };
  if (llvm::any_of(instruction.operands, pointsIntoOpening)) {
    diagnostics_
        .error(ErrorKind::RegionOpened, instruction.location,
               "a bound that is not pure could keep this pointer into an opened isolate")
        .help("write the bound as `pure func`; or pass it the isolate's owner, to open for itself");
    locals_[instruction.result] = freshShape(typeOf(instruction.result));
    return;
  }
  for (LocalId operand : instruction.operands) {
    call.shapes.push_back(locals_[operand]);
    if (!shapes_.ownsData(typeOf(operand))) call.shapes.back().home = {};
  }
  call.shapes.push_back(freshShape(typeOf(instruction.result)));
  if (Region home = call.shapes.back().home)
    solver_.demandWrite(home, {Write::Kind::Create, instruction.location});
  recordBoundCall(std::move(call), instruction.location);
  locals_[instruction.result] = boundCalls_.back().shapes.back();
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
    call.home = call.ambient =
        bound.ambientRegion ? named(bound.ambientRegion) : regionOfBound(callee.bound);
    if (isPure) call.home = solver_.fresh();
  } else {
    const ir::Function& function = program_.functions[callee.function];
    call.name = function.nominal && types_.nominals[function.nominal].isFunctionType
                    ? Symbol()
                    : function.name;
    call.generics = function.generics;
    call.movesGenericViews = !canRelabelViews(function);
    for (const ir::RegionParameter& region : function.generics->regions) {
      Region variable = add(region.name, isPure ? Permission::Immutable : region.permission);
      if (call.regions.back().permission == Permission::Writable) call.home = variable;
    }
    if (whole_.inference.infers(callee.function)) addSummarizedRegions(call);
    if (!call.home) call.home = call.summary ? solver_.fresh() : add({}, Permission::Writable);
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

/// Each variable of an inferred callee acts as a region parameter, which is `rw` if it is written.
void FunctionChecker::addSummarizedRegions(CallState& call) {
  call.summary = whole_.summaryOf(call.callee->function);
  for (const Summary::Variable& variable : call.summary->variables) {
    Region region = call.variables[call.variables.add(regionFor(variable))];
    if (variable.name || (variable.isUndecided && !variable.write)) continue;
    call.regions.push_back(
        {.permission = variable.write ? Permission::Writable : Permission::ReadOnly,
         .variable = region,
         .merges = !variable.write,
         .write = variable.write ? &*variable.write : nullptr});
  }
}

/// The shape of a type from an inferred callee's signature or bounds.
Shape FunctionChecker::shapeIn(CallState& call, TypeId type, const Shape& summarized) {
  Frame frame{.substitution = {call.generics->parameters, call.callee->typeArguments},
              .arguments = call.typeArguments};
  // Text is in `any'`, and the callee cannot have written through the view itself.
  auto viewOf = [&](Region variable) {
    CalleeRegion* region = findRegion(call, variable);
    return region && region->write && call.movesGenericViews ? Solver::any() : variable;
  };
  auto slots =
      llvm::map_to_vector<3>(summarized.slots, [&](Region slot) { return call.variables[slot]; });
  return {summarized.home ? call.variables[summarized.home] : Region(),
          shapes_.expand(type, slots, frame, viewOf)};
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
  frame.movesGenericViews = call.movesGenericViews;
  Symbol home = shapes_.homeOf(type);
  return {home ? regionOf(home) : call.home, shapes_.instantiate(type, frame)};
}

void FunctionChecker::passArguments(CallState& call, const Shape& result) {
  const ir::Instruction& instruction = *call.instruction;
  bool isPure = call.signature->isPure;
  for (auto [index, parameter, argument] :
       llvm::enumerate(call.signature->parameters, instruction.operands)) {
    Shape shape = call.summary ? shapeIn(call, parameter.type.id, call.summary->parameters[index])
                               : shapeIn(call, parameter.type, call.ambient,
                                         isPure ? Region() : Solver::any());
    if (!shapes_.ownsData(typeOf(argument))) shape.home = {};
    if (isPure) checkPureArgument(call, argument);
    limitMerging(call, shape, result);
    bool mayGiveBack =
        !isPure || !result.slots.empty() || shapes_.hasOpaque(typeOf(instruction.result));
    if (mayGiveBack && reach_.hasInterface(parameter.type.id))
      keepRegionsOfInterfaceWhole(call, typeOf(argument), shape);
    if (mayWriteThrough(call, shape)) call.reached.append(locals_[argument].slots);
    call.parameters.push_back(std::move(shape));
  }
  // The demand comes first, so that an error names the call that writes.
  demandWrites(call);
  for (auto [parameter, argument] :
       llvm::zip(call.parameters, instruction.operands.take_front(passedCount(call))))
    passArgument(call, argument, parameter);
}

void FunctionChecker::checkPureArgument(CallState& call, LocalId argument) {
  TypeId type = typeOf(argument);
  Location location = call.instruction->location;
  std::string callee = call.name ? format("`{0}`", call.name) : "this function value";
  if (shapes_.ownsData(type)) {
    diagnostics_
        .error(ErrorKind::RegionPureOwner, location,
               format("{0} is pure, so it cannot take the owner `{1}`", callee, types_.name(type)))
        .help("lend it with `&`");
  } else if (shapes_.ownsAnything(type) && !staysInside(type, locals_[argument].slots)) {
    diagnostics_
        .error(ErrorKind::RegionPureOwner, location,
               format("{0} is pure, so it cannot take an isolate that points out", callee))
        .help("open it for the call, with `.imm`");
  }
}

bool FunctionChecker::mayWriteThrough(CallState& call, const Shape& parameter) {
  return parameter.home || llvm::any_of(parameter.slots, [&](Region variable) {
           CalleeRegion* region = findRegion(call, variable);
           return region && region->permission == Permission::Writable;
         });
}

/// What can be stored behind a pointer must be in the region that is there. The callee can store
/// through a writable parameter, and the caller through one that comes back.
void FunctionChecker::limitMerging(CallState& call, const Shape& parameter, const Shape& result) {
  bool isWritable = mayWriteThrough(call, parameter);
  Region comingBack;
  for (Region slot : parameter.slots) {
    CalleeRegion* region = findRegion(call, slot);
    if (!region) continue;
    bool isInResult = llvm::is_contained(result.slots, slot);
    if (isWritable || (isInResult && comingBack && comingBack != slot)) region->merges = false;
    if (isInResult && !comingBack) comingBack = slot;
  }
}

/// An override that is given a pointer into one of its object's regions may give it back as one
/// into another, since it knows the two to be the same. So neither can stand for several.
void FunctionChecker::keepRegionsOfInterfaceWhole(CallState& call, TypeId type,
                                                  const Shape& parameter) {
  if (keepsNothing(types_.unborrowed(type))) return;
  Regions regions = parameter.slots;
  // For the object of a virtual call, `checkObjectStaysApart` sees to its own region.
  const ir::Function* callee =
      call.callee->function ? &program_.functions[call.callee->function] : nullptr;
  if (callee && callee->kind == ir::FunctionKind::Virtual && callee->signature.isPure &&
      call.parameters.size() == callee->virtualParameter && types_.is(type, ir::TypeKind::Borrow))
    regions.erase(regions.begin());
  if (parameter.home) regions.push_back(parameter.home);
  llvm::erase(regions, Solver::any());
  if (llvm::all_equal(regions) && !shapes_.hasOpaque(type)) return;
  for (Region slot : regions)
    if (CalleeRegion* region = findRegion(call, slot)) region->merges = false;
}

void FunctionChecker::demandWrites(CallState& call) {
  ir::FunctionId callee = call.callee->function;
  bool isLibrary = callee && program_.isLibrary(program_.functions[callee]);
  Write byCall{isLibrary ? Write::Kind::LibraryCall : Write::Kind::Call, call.instruction->location,
               call.name};
  // The user wrote no call of a private function of the library, but a form such as a loop.
  if (isLibrary && call.name && program_.functions[callee].isPrivate)
    byCall = {Write::Kind::Store, byCall.location};
  if (callee && !isLibrary) byCall.reason = whole_.inference.whyNotInferred(callee);
  for (const CalleeRegion& region : call.regions) {
    if (region.permission != Permission::Writable) continue;
    Write write = byCall;
    if (region.write && region.write->kind == Write::Kind::Create) {
      write.kind = Write::Kind::Create;
    } else if (region.write && !isLibrary) {
      write.kind = Write::Kind::InferredCall;
      write.cause = whole_.keep(*region.write);
    }
    solver_.demandWrite(region.variable, write);
  }
}

/// Nothing that the call writes may overlap what it takes as frozen.
void FunctionChecker::requireSeparation(CallState& call, const CalleeRegion& frozen) {
  Location location = call.instruction->location;
  Regions others = call.written;
  others.append(call.reached);
  if (!areDistinctOwners(call, frozen.variable))
    for (Region source : frozen.sources)
      obligations_.push_back({Obligation::Kind::Separate, location, call.name, source, others});
}

/// A sendable owner holds no reference, so all that it leads to is its own. Two that are distinct
/// locals cannot overlap, whatever region they are in.
bool FunctionChecker::areDistinctOwners(CallState& call, Region frozen) {
  if (!call.generics || hasImpureBound(*call.generics)) return false;
  for (size_t position : llvm::seq(call.generics->parameters.size()))
    if (hasLocalPointers(call, position)) return false;
  SmallVector<LocalId, 2> read;
  SmallVector<LocalId, 2> written;
  for (auto [parameter, argument] : llvm::zip(call.parameters, call.instruction->operands)) {
    bool isRead = llvm::is_contained(parameter.slots, frozen);
    bool isWritten = mayWriteThrough(call, parameter) || shapes_.ownsAnything(typeOf(argument));
    if ((!isRead && !isWritten) || types_.traits(typeOf(argument)).isImmutable) continue;
    LocalId owner = ownerBehind(argument, *call.instruction);
    if (!owner || !whole_.isSendable(typeOf(owner)) || !locals_[owner].slots.empty()) return false;
    if (isRead) read.push_back(owner);
    if (isWritten) written.push_back(owner);
  }
  return llvm::none_of(read, [&](LocalId owner) { return llvm::is_contained(written, owner); });
}

/// The local owner that `value` is or was borrowed from, with nothing moved between then and `use`.
LocalId FunctionChecker::ownerBehind(LocalId value, const ir::Instruction& use) {
  auto holdsUse = [&](const ir::Block& block) {
    return std::less_equal()(block.instructions.data(), &use) &&
           std::less_equal()(&use, &block.terminator());
  };
  const ir::Instruction* first = llvm::find_if(body_.blocks, holdsUse)->instructions.data();
  for (const ir::Instruction& earlier : llvm::reverse(ArrayRef(first, &use))) {
    if (shapes_.ownsAnything(typeOf(value))) break;
    bool movesOwner = llvm::is_contained({ir::Op::Move, ir::Op::Exchange}, earlier.op) &&
                      shapes_.ownsAnything(typeOf(earlier.result));
    if (&earlier == lastWrite_ || movesOwner) break;
    if (earlier.result != value) continue;
    if (!llvm::is_contained({ir::Op::Read, ir::Op::RefOf, ir::Op::View}, earlier.op)) break;
    value = earlier.op == ir::Op::View ? earlier.operand() : earlier.place.base;
  }
  return shapes_.ownsAnything(typeOf(value)) ? value : LocalId();
}

void FunctionChecker::checkSendable(TypeId parameter, TypeId argument, ArrayRef<Region> slots,
                                    Location location) {
  if (!types_.promises(parameter).isSend || types_[argument].hasError) return;
  bool isSendable = whole_.isSendable(argument);
  auto isInside = [&](auto slotAndKind) {
    auto [slot, kind] = slotAndKind;
    return kind == SlotKind::AlwaysAny || solver_.keepInside(slot);
  };
  if (isSendable && llvm::all_of(llvm::zip(slots, shapes_.slotsOf(argument)), isInside)) return;
  if (!unsendable_.insert(argument).second) return;
  if (!isSendable) {
    diagnostics_.report(*whyNotSendable(program_, argument, location));
    return;
  }
  diagnostics_
      .error(ErrorKind::RegionSend, location,
             "this cannot be sent: it has an isolate that points out")
      .help("make the isolate own what it points to");
}

/// How many of the arguments the callee could keep or give back.
size_t FunctionChecker::passedCount(const CallState& call) {
  ArrayRef<LocalId> operands = call.instruction->operands;
  bool callsValue = call.callee->function && !call.name;
  return callsValue && keepsNothing(types_.unborrowed(typeOf(operands.front()))) ? 1
                                                                                 : operands.size();
}

void FunctionChecker::passArgument(CallState& call, LocalId argument, const Shape& parameter) {
  Shape given = locals_[argument];
  Shape wanted = parameter;
  if (wanted.home) call.written.push_back(wanted.home);
  // An isolate has no home, but an interface in it may write all that the isolate points out to.
  bool isIsolated = !wanted.home && shapes_.ownsAnything(typeOf(argument));
  if (isIsolated && !call.signature->isPure && reach_.hasInterface(typeOf(argument)))
    llvm::copy_if(given.slots, std::back_inserter(call.written),
                  [&](Region slot) { return solver_.find(slot) != Solver::own(); });
  for (auto [source, target, kind] :
       llvm::zip(given.slots, wanted.slots, shapes_.slotsOf(typeOf(argument)))) {
    CalleeRegion* region = findRegion(call, target);
    if (!region) continue;
    if (region->permission == Permission::Writable) call.written.push_back(target);
    region->sources.push_back(source);
    // The callee would take a pointer within the isolate for one that leads out of it.
    if (region->merges && kind != SlotKind::Isolated) target = source;
  }
  flow(given, wanted, typeOf(argument), call.instruction->location);
}

void FunctionChecker::checkTypeArguments(CallState& call) {
  if (!call.generics) return;
  Location location = call.instruction->location;
  checkImplsOfBounds(*call.generics, call.callee->typeArguments, call.home, location);
  bool canWrite = !call.written.empty() ||
                  llvm::any_of(call.instruction->operands,
                               [&](LocalId id) { return shapes_.ownsAnything(typeOf(id)); });
  for (auto [position, parameter, argument, slots] :
       llvm::enumerate(call.generics->parameters, call.callee->typeArguments, call.typeArguments)) {
    if (types_.promises(parameter).isLocal) checkLocalArgument(call, position);
    checkSendable(parameter, argument, slots, location);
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

/// Code that is promised `T local` takes all that a `T` points to to be in `home`.
void FunctionChecker::keepLocal(TypeId argument, ArrayRef<Region> slots, Region home,
                                Location location) {
  checkHideable(argument, location);
  checkHidesNoIsolate(argument, location);
  for (Region slot : slots) solver_.unify(slot, home, location);
  if (mentionsLocal(argument)) solver_.unify(home, regionOfLocalParameters(), location);
}

/// Code with the bound `implements(T, I)` upcasts without seeing the impl, or what that asks for.
void FunctionChecker::checkImplsOfBounds(const ir::Generics& generics, ArrayRef<TypeId> arguments,
                                         Region home, Location location) {
  for (const ir::InterfaceBound& bound : generics.interfaces) {
    auto concrete = [&](TypeId type) {
      return types_.substitute(type, {generics.parameters, arguments});
    };
    std::optional<ir::Program::ImplMatch> match =
        program_.findImpl(concrete(bound.type), concrete(bound.interface));
    if (!match) continue;
    for (auto [parameter, argument] :
         llvm::zip(match->impl->generics->parameters, match->arguments))
      checkSendable(parameter, argument, uniformShape(argument, home).slots, location);
  }
}

bool FunctionChecker::hasLocalPointers(const CallState& call, size_t position) const {
  return types_.promises(call.generics->parameters[position]).isLocal &&
         (!call.typeArguments[position].empty() ||
          mentionsLocal(call.callee->typeArguments[position]));
}

/// A callee that has a `T local` of its own can write through it, by hiding it in an interface and
/// casting that back. It gets one as a copy, or from a bound, if it can take no owner.
void FunctionChecker::checkWritesThroughLocal(CallState& call, size_t position) {
  TypeId argument = call.callee->typeArguments[position];
  if (!hasLocalPointers(call, position)) return;
  if (!call.signature->isPure) return call.written.push_back(call.home);
  // The callers of a pure function are held to this in turn, unless they call an interface.
  bool isCallersDuty = call.typeArguments[position].empty() && root_.signature.isPure &&
                       root_.kind == ir::FunctionKind::Ordinary;
  if (isCallersDuty || (!types_.isCopyable(argument) && call.generics->bounds.empty())) return;
  diagnostics_
      .error(ErrorKind::RegionHidden, call.instruction->location,
             format("`{0}` is pure, so its `{1} local` cannot be `{2}`, which points to other data",
                    call.name, types_.name(call.generics->parameters[position]),
                    types_.name(argument)))
      .help(format("take `pure` off `{0}`", call.name));
}

void FunctionChecker::checkLocalArgument(CallState& call, size_t position) {
  Location location = call.instruction->location;
  TypeId argument = call.callee->typeArguments[position];
  keepLocal(argument, call.typeArguments[position], call.home, location);
  checkWritesThroughLocal(call, position);

  // A cast of the parameter itself takes it to point to where it lies, which may be in any region
  // of the callee's.
  bool isCast = llvm::any_of(call.generics->interfaces, [&](const ir::InterfaceBound& bound) {
    auto isParameter = [&](TypeId type) { return type == call.generics->parameters[position]; };
    return isParameter(bound.type) || types_.mentions(bound.interface, isParameter);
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
  // A lambda's result is not marked as its caller's, so it would come to be in `any'`.
  auto isLambdasOwn = [&](Region source) {
    return call.summary && function_.isNested() && !solver_.nameOf(source) && solver_.level() == 0;
  };
  // What a parallel body makes can never be one with what it is given, which is frozen.
  auto isGiven = [&](Region source) { return solver_.isInterface(source); };
  auto isMade = [&](Region source) { return solver_.writeOf(source) && !isGiven(source); };
  bool areApart = function_.isParallelBody && llvm::any_of(region->sources, isGiven) &&
                  llvm::any_of(region->sources, isMade);
  if (llvm::all_of(region->sources, isSame) ||
      (llvm::all_of(region->sources, isLambdasOwn) && !areApart)) {
    for (Region source : region->sources) solver_.unify(variable, source, location);
    return;
  }
  for (Region source : region->sources) solver_.addFlow(source, variable, location);
}

} // namespace glen::regions
