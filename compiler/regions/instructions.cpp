// What each instruction, other than a call, says about regions.
#include "regions/function_checker.h"

namespace glen::regions {

using ir::LocalId;
using ir::Op;
using ir::TypeId;
using ir::TypeKind;

namespace {

/// Whether `parameter` is written in `type`. A lambda has all the type parameters of its function,
/// so only its captures count.
bool holdsValueOf(ir::Types& types, TypeId type, TypeId parameter) {
  auto holds = [&](TypeId part) { return holdsValueOf(types, part, parameter); };
  if (types.is(type, ir::NominalKind::Lambda)) return llvm::any_of(types.fields(type), holds);
  return type == parameter || llvm::any_of(types[type].arguments, holds);
}

} // namespace

void FunctionChecker::visit(const ir::Instruction& instruction) {
  LocalId result = instruction.result;
  Location location = instruction.location;
  switch (instruction.op) {
    case Op::Constant:
    case Op::Global:
      locals_[result].slots = uniformShape(typeOf(result), solver_.any()).slots;
      return;
    case Op::Construct: return visitConstruct(instruction);
    case Op::Call: return visitCall(instruction);
    case Op::Read:
      if (!shapes_.slotsOf(typeOf(result)).empty())
        locals_[result].slots = borrowed(placeOf(instruction.place));
      return;
    case Op::Move:
    case Op::Take: {
      Shape shape = placeOf(instruction.place).shape;
      size_t errorsBefore = diagnostics_.count();
      solver_.demandWrite(shape.home,
                          {Write::Kind::Move, location, body_.locals[instruction.place.base].name});
      // Whatever takes the value would only echo that error.
      if (diagnostics_.count() > errorsBefore) shape = freshShape(typeOf(result));
      locals_[result] = {shapes_.ownsData(typeOf(result)) ? shape.home : Region(), shape.slots};
      return;
    }
    case Op::RefOf: {
      Shape shape = placeOf(instruction.place).shape;
      shape.slots.insert(shape.slots.begin(), shape.home);
      locals_[result].slots = shape.slots;
      return;
    }
    case Op::Init: return visitInit(instruction);
    case Op::Assign:
    case Op::Exchange: return visitStore(instruction);
    case Op::Release:
    case Op::Drop: return visitDrop(instruction);
    case Op::View: return visitView(instruction);
    case Op::StackAlloc: locals_[result].slots = {created(location)}; return;
    case Op::Upcast:
    case Op::Downcast: return visitCast(instruction);
    case Op::Retype: {
      LocalId source = instruction.operand();
      if (!types_.is(typeOf(source), TypeKind::Isolate)) {
        locals_[result] = locals_[source];
        return;
      }
      locals_[result] =
          contentsOf(typeOf(source), locals_[source].slots, created(location), location);
      if (!shapes_.ownsData(typeOf(result))) locals_[result].home = {};
      if (staysInside(typeOf(source), locals_[source].slots)) freshResults_.insert(result);
      return;
    }
    case Op::Isolate: return visitIsolate(instruction);
    case Op::Open: return visitOpen(instruction);
    case Op::Return:
      return flow(locals_[instruction.operand()], result_, function_.signature.result.id, location);
    case Op::SizeValue:
    case Op::Compute:
    case Op::Convert:
    case Op::End:
    case Op::Retain:
    case Op::Tag:
    case Op::CheckLive:
    case Op::CheckIndex:
    case Op::CheckUnlent:
    case Op::Close:
    case Op::Length:
    case Op::StackFree:
    case Op::IsInstance:
    case Op::Jump:
    case Op::Branch:
    case Op::Unreachable: return; // These neither write nor give anything that has a region.
  }
}

Shape FunctionChecker::freshShape(TypeId type) {
  Shape shape{shapes_.ownsData(type) ? solver_.fresh() : Region(), {}};
  for (SlotKind kind : shapes_.slotsOf(type)) {
    if (kind == SlotKind::AlwaysAny)
      shape.slots.push_back(Solver::any());
    else
      shape.slots.push_back(kind == SlotKind::Isolated ? solver_.undecided() : solver_.fresh());
  }
  return shape;
}

Shape FunctionChecker::uniformShape(TypeId type, Region region) {
  return {shapes_.ownsData(type) ? region : Region(),
          llvm::map_to_vector<3>(shapes_.slotsOf(type), [&](SlotKind kind) {
            if (kind == SlotKind::AlwaysAny) return Solver::any();
            return kind == SlotKind::Isolated ? Solver::own() : region;
          })};
}

/// The region of data that is made here.
Region FunctionChecker::created(Location location) {
  Region region = solver_.fresh();
  solver_.demandWrite(region, {Write::Kind::Create, location});
  return region;
}

/// The region of a local's own place. One that owns nothing gets it only when it is asked for.
Region FunctionChecker::homeOf(LocalId id) {
  if (!locals_[id].home) {
    const ir::Local& local = body_.locals[id];
    uint16_t level = std::min(body_.depthOf(local.pureBlock), solver_.level());
    locals_[id].home = solver_.fresh(level);
    solver_.demandWrite(locals_[id].home, {Write::Kind::Create, local.location}, level);
  }
  return locals_[id].home;
}

FunctionChecker::PlaceShape FunctionChecker::placeOf(const ir::Place& place) {
  bool usesHome = !types_.isIndirect(place, body_) || types_.isObject(typeOf(place.base));
  PlaceShape current{typeOf(place.base),
                     {usesHome ? homeOf(place.base) : Region(), locals_[place.base].slots}};
  for (const ir::Projection& projection : place.projections)
    current = project(std::move(current), projection);
  return current;
}

FunctionChecker::PlaceShape FunctionChecker::project(PlaceShape place,
                                                     const ir::Projection& projection) {
  TypeId part = types_.project(place.type, projection);
  const ir::Type& type = types_[place.type];
  ArrayRef<Region> slots = place.shape.slots;
  if (type.kind == TypeKind::Pointer) return {part, {solver_.fresh(), freshShape(part).slots}};
  if (type.kind == TypeKind::Str || type.kind == TypeKind::SharedArray)
    return {part, {solver_.any(), {}}};
  if (type.kind == TypeKind::Borrow && !types_.isReference(place.type)) {
    // A snapshot lies where it is stored, but what it shows of its owners lies where they do.
    PlaceShape original =
        project({type.element(), {slots.front(), Regions(slots.drop_front())}}, projection);
    return {part, {place.shape.home, borrowed(original)}};
  }
  if (shapes_.isPointer(place.type)) return {part, {slots.front(), Regions(slots.drop_front())}};
  if (projection.kind == ir::Projection::Kind::Deref) return place;
  return {part,
          {place.shape.home,
           shapes_.project(place.type, place.shape.home, slots, projection, solver_.any())}};
}

/// The slots of `&T`, for the `T` in a place.
Regions FunctionChecker::borrowed(const PlaceShape& place) {
  Regions slots = place.shape.slots;
  if (!types_.isCopyable(place.type)) slots.insert(slots.begin(), place.shape.home);
  return slots;
}

/// A value of `type` goes from one holder to another.
void FunctionChecker::flow(const Shape& from, const Shape& to, TypeId type, Location location) {
  if (from.home && to.home && shapes_.ownsData(type)) solver_.unify(from.home, to.home, location);
  for (auto [source, target, kind] : llvm::zip(from.slots, to.slots, shapes_.slotsOf(type))) {
    bool isReadOnlyUse = &target == to.slots.data() && shapes_.isPointer(type) &&
                         solver_.find(target) == solver_.any() && !mayRelabelThrough(type);
    if (kind == SlotKind::Widening)
      solver_.addFlow(source, target, location);
    else if (!isReadOnlyUse)
      solver_.unify(source, target, location);
  }
}

/// Whether the target may hold a callable that takes pointers into the target's own region, and
/// gives them back as a type argument. Seen in `any'`, it would take pointers into every region.
bool FunctionChecker::mayRelabelThrough(TypeId pointer) {
  return reach_.hasInterface(pointer) &&
         (shapes_.slotsOf(pointer).size() > 1 || shapes_.hasOpaque(pointer));
}

/// Holds `shape` to the regions that were written on its type.
void FunctionChecker::annotate(TypeId type, const ir::RegionAnnotation& regions, const Shape& shape,
                               Location location) {
  if (regions.empty()) return;
  auto regionOf = [&](Symbol name) { return named(name); };
  for (auto [slot, written] :
       llvm::zip(shape.slots, shapes_.instantiate({type, regions}, {regionOf})))
    if (written) solver_.unify(slot, written, location);
  if (Symbol home = shapes_.homeOf({type, regions}); home && shape.home)
    solver_.unify(shape.home, named(home), location);
}

void FunctionChecker::visitInit(const ir::Instruction& instruction) {
  LocalId id = instruction.place.base;
  const ir::Local& local = body_.locals[id];
  if (!locals_[id].home && locals_[id].slots.empty()) {
    locals_[id] = freshShape(local.type);
    if (local.regions) annotate(local.type, *local.regions, locals_[id], instruction.location);
    if (branchesInAny_.contains(id)) locals_[id].slots.front() = Solver::any();
  }
  flow(locals_[instruction.operand()], locals_[id], local.type, instruction.location);
}

/// The branches that give a variable of type `&any'T` its value may be in different regions.
void FunctionChecker::findBranchesInAny(ArrayRef<const ir::Instruction*> instructions) {
  auto isDeclaredInAny = [&](const ir::Local& local) {
    return local.regions && types_.is(local.type, TypeKind::Borrow) &&
           llvm::is_contained({local.regions->region, local.regions->argument(0).region},
                              word::Any);
  };
  for (const ir::Instruction* each : llvm::reverse(instructions)) {
    if ((each->op != Op::Init && each->op != Op::Assign) || !each->place.isLocal()) continue;
    LocalId holder = each->place.base;
    if (!body_.locals[each->operand()].name &&
        (isDeclaredInAny(body_.locals[holder]) || branchesInAny_.contains(holder)))
      branchesInAny_.insert(each->operand());
  }
}

void FunctionChecker::visitStore(const ir::Instruction& instruction) {
  LocalId base = instruction.place.base;
  bool isOwnPlace = !types_.isIndirect(instruction.place, body_);
  bool cannotFail = isOwnPlace && body_.locals[base].pureBlock == instruction.pureBlock &&
                    locals_[base].slots.empty() && !shapes_.ownsData(typeOf(base));
  if (cannotFail && !(function_.isParallelBody && base.index == 0)) return;
  PlaceShape place = placeOf(instruction.place);
  solver_.demandWrite(place.shape.home, {Write::Kind::Store, instruction.location,
                                         isOwnPlace ? body_.locals[base].name : Symbol()});
  flow(locals_[instruction.operand()], place.shape, place.type, instruction.location);
  if (instruction.result)
    locals_[instruction.result] = {shapes_.ownsData(place.type) ? place.shape.home : Region(),
                                   place.shape.slots};
}

void FunctionChecker::visitDrop(const ir::Instruction& instruction) {
  LocalId value = instruction.operand();
  if (!shapes_.ownsAnything(typeOf(value))) return;
  lastWrite_ = &instruction;
  Regions written;
  if (shapes_.ownsData(typeOf(value))) written.push_back(homeOf(value));
  if (instruction.op == Op::Drop)
    shapes_.addDropWrites(typeOf(value), locals_[value].slots, written);
  Write::Kind kind =
      types_.isFunctionType(typeOf(value)) ? Write::Kind::Capture : Write::Kind::Drop;
  for (Region region : written) solver_.demandWrite(region, {kind, body_.locals[value].location});
  if (instruction.op == Op::Drop && reach_.hasDeclaredDrop(typeOf(value)))
    noteWrites(instruction, std::move(written), locals_[value].slots);
}

void FunctionChecker::visitConstruct(const ir::Instruction& instruction) {
  TypeId type = typeOf(instruction.result);
  Location location = instruction.location;
  Shape shape = freshShape(type);
  if (!shape.home && shape.slots.empty()) return checkPromises(type, shape, location);
  if (shape.home) solver_.demandWrite(shape.home, {Write::Kind::Create, location});
  auto [variant, callee] = instruction.detail.construction();
  if (callee) annotate(type, {.arguments = callee->regions}, shape, location);

  bool isFresh = true;
  auto isOwn = [&](Region slot) { return solver_.find(slot) == Solver::own(); };
  for (auto [index, operand] : llvm::enumerate(instruction.operands)) {
    ir::Projection field{ir::Projection::Kind::Field, static_cast<uint32_t>(index), variant};
    flow(locals_[operand], project({type, shape}, field).shape, typeOf(operand), location);
    isFresh &= freshResults_.contains(operand) ||
               (!shapes_.ownsData(typeOf(operand)) && llvm::all_of(locals_[operand].slots, isOwn));
  }
  checkPromises(type, shape, location);
  if (isFresh) freshResults_.insert(instruction.result);
  if (callee && !callee->witnesses.empty()) {
    // A type keeps these witnesses for its drop and its overrides.
    CallState call{.instruction = &instruction,
                   .callee = callee,
                   .generics = types_.nominalOf(type)->generics,
                   .home = shape.home ? shape.home : created(location),
                   .typeArguments = shapes_.split(type, shape.slots)};
    call.ambient = call.home;
    call.name = types_.nominalOf(type)->name;
    if (program_.impls.contains(types_[type].nominal()) || types_.nominalOf(type)->declaredDrop)
      checkStoredWitnesses(call, types_[type].nominal());
  }
  locals_[instruction.result] = std::move(shape);
}

/// A struct's drop and its overrides rely on the promises of its type parameters.
void FunctionChecker::checkPromises(TypeId type, const Shape& shape, Location location) {
  const ir::Nominal* nominal = types_.nominalOf(type);
  auto promisesAny = [&](TypeId parameter) {
    return types_.promises(parameter).isSend || types_.promises(parameter).isLocal;
  };
  if (!nominal || nominal->kind == ir::NominalKind::Lambda ||
      llvm::none_of(nominal->generics->parameters, promisesAny))
    return;
  // A closure has the type parameters of its function, whose callers answer for them.
  bool mayRunCode = shape.home && !nominal->isClosure;
  if (mayRunCode)
    checkImplsOfBounds(*nominal->generics, types_[type].arguments, shape.home, location);
  for (auto [parameter, argument, slots] :
       llvm::zip(nominal->generics->parameters, types_[type].arguments,
                 shapes_.split(type, shape.slots))) {
    checkSendable(parameter, argument, slots, location);
    if (mayRunCode && types_.promises(parameter).isLocal)
      keepLocal(argument, slots, shape.home, location);
  }
}

void FunctionChecker::visitView(const ir::Instruction& instruction) {
  LocalId source = instruction.operand();
  locals_[instruction.result].slots =
      shapes_.isPointer(typeOf(source)) ? locals_[source].slots : Regions{solver_.any()};
}

bool FunctionChecker::mentionsLocal(TypeId type) const {
  return types_.mentions(type, [&](TypeId inner) { return types_.promises(inner).isLocal; });
}

/// A downcast could not tell whether the isolate points out.
void FunctionChecker::checkHidesNoIsolate(TypeId type, Location location) {
  if (!types_.mentions(type, [&](TypeId inner) { return types_.is(inner, TypeKind::Isolate); }))
    return;
  diagnostics_
      .error(ErrorKind::RegionIsolate, location,
             format("an interface cannot hide the isolate in `{0}`", types_.name(type)))
      .help("keep the isolate in a field of a struct, and not in a type argument");
}

void FunctionChecker::checkHideable(TypeId type, Location location) {
  TypeId opaque;
  types_.mentions(type, [&](TypeId inner) {
    if (shapes_.isOpaque(inner) && !types_.promises(inner).isLocal) opaque = inner;
    return bool(opaque);
  });
  if (!opaque) return;
  diagnostics_
      .error(ErrorKind::RegionHidden, location,
             format("this would hide `{0}`, which may point into any region", types_.name(opaque)))
      .help(format("declare it as `{0} local`", types_.name(opaque)));
}

/// An interface shows only the regions that the impl passes to it. The rest are the object's own.
void FunctionChecker::visitCast(const ir::Instruction& instruction) {
  bool isUpcast = instruction.op == Op::Upcast;
  LocalId source = instruction.operand();
  LocalId result = instruction.result;
  locals_[result] = freshShape(typeOf(result));
  auto targetOf = [&](LocalId id) {
    PlaceShape value{typeOf(id), locals_[id]};
    if (!shapes_.isPointer(value.type)) return value;
    return PlaceShape{
        types_[value.type].element(),
        {value.shape.slots.front(), Regions(ArrayRef(value.shape.slots).drop_front())}};
  };
  PlaceShape instance = targetOf(isUpcast ? source : result);
  PlaceShape interface = targetOf(isUpcast ? result : source);
  if (!instance.shape.home || !interface.shape.home) return;
  Region home = instance.shape.home;
  Location location = instruction.location;
  solver_.unify(home, interface.shape.home, location);

  std::optional<ir::Program::ImplMatch> match = program_.findImpl(instance.type, interface.type);
  if (!match)
    return flow(interface.shape, uniformShape(interface.type, home), interface.type, location);
  // A bridge or a closure only undoes an upcast, for code that is generic in all that was hidden.
  const ir::Nominal& nominal = *types_.nominalOf(instance.type);
  bool hides = function_.kind != ir::FunctionKind::Bridge && (isUpcast || !nominal.isClosure);
  if (hides) checkHidesNoIsolate(match->impl->type, location);
  SmallVector<Regions, 2> arguments;
  for (auto [parameter, argument] :
       llvm::zip(match->impl->generics->parameters, match->arguments)) {
    bool isShown =
        holdsInTheOpen(types_, match->impl->interface, parameter, {ir::TypeKind::Pointer});
    arguments.push_back(isShown ? freshShape(argument).slots : uniformShape(argument, home).slots);
    if (isUpcast) checkSendable(parameter, argument, arguments.back(), location);
    if (isUpcast && isShown && !nominal.isClosure && types_.promises(parameter).isLocal)
      keepLocal(argument, arguments.back(), home, location);
    // A closure has all the type parameters of its function, whether or not it holds them.
    auto holdsIt = [&](TypeId field) { return holdsValueOf(types_, field, argument); };
    if (isShown || !hides ||
        (nominal.isClosure && llvm::none_of(types_.fields(instance.type), holdsIt)))
      continue;
    checkHideable(argument, location);
    checkHidesNoIsolate(argument, location);
    // The object must be where a `T local` points to.
    if (mentionsLocal(argument)) solver_.unify(home, regionOfLocalParameters(), location);
  }
  auto own = [&](Symbol) { return home; };
  Frame frame{own, home, {}, {match->impl->generics->parameters, match->arguments}, arguments};
  auto bind = [&](const PlaceShape& side, TypeId declared) {
    for (auto [slot, wanted] :
         llvm::zip(side.shape.slots, shapes_.instantiate({declared, {}}, frame)))
      solver_.unify(slot, wanted, location);
  };
  bind(instance, match->impl->type);
  if (!isUpcast || !keepsNothing(interface.type)) bind(interface, match->impl->interface);
}

/// A pure function value whose result has no pointers can neither write nor keep what it is given.
/// Nor can it be cast back. Its arguments may then be in any region, whatever those of its type
/// are.
bool FunctionChecker::keepsNothing(TypeId callable) {
  const ir::Nominal* nominal = types_.nominalOf(callable);
  if (!nominal || !nominal->isPureFunctionType) return false;
  TypeId result = types_[callable].arguments.back();
  return shapes_.slotsOf(result).empty() && !types_[result].hasParameter;
}

} // namespace glen::regions
