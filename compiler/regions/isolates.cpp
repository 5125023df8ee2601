// Making and opening isolates. Nothing outside an isolate points into it, except while it is open.
// It points out only through those of its slots that are not `Solver::own()`.
#include "regions/function_checker.h"

namespace glen::regions {

using ir::LocalId;
using ir::TypeId;

namespace {

bool maySetView(ir::Types& types, const ir::Signature& signature) {
  auto isSettableView = [&](TypeId type) {
    return types.is(type, ir::TypeKind::Ref) && types.isRefToView(type);
  };
  return llvm::any_of(signature.parameters, [&](const ir::Parameter& parameter) {
    return types.mentions(parameter.type.id, isSettableView);
  });
}

} // namespace

void FunctionChecker::visitIsolate(const ir::Instruction& instruction) {
  LocalId value = instruction.operand();
  Location location = instruction.location;
  Shape& isolate = locals_[instruction.result] = freshShape(typeOf(instruction.result));
  auto reject = [&](StringRef reason) {
    diagnostics_
        .error(ErrorKind::RegionIsolate, location, format("this cannot be isolated: {0}", reason))
        .help("isolate a call, as in `'make(..)`, whose result points only to what it made itself");
  };
  if (types_.mentions(typeOf(value), [&](TypeId type) { return shapes_.isOpaque(type); }))
    return reject("a type parameter may point anywhere");
  if (reach_.hasFieldInAny(typeOf(value))) return reject("a field in `any'` may point anywhere");
  if (types_.isCopyable(typeOf(value)) && !locals_[value].slots.empty())
    return reject("it only points to other data");

  ir::IsolateProof proof = instruction.detail.isolateProof();
  if (proof == ir::IsolateProof::PureBlock) {
    obligations_.push_back(
        {.kind = Obligation::Kind::Isolated, .location = location, .instruction = &instruction});
    return;
  }
  bool isAllFresh = proof == ir::IsolateProof::Returned &&
                    solver_.nameOf(default_)->role == NamedRegion::Role::Fresh &&
                    solver_.level() == 0 && !mayKeepAnyPointer(root_);
  if (!(freshResults_.contains(value) || isAllFresh) ||
      !staysInside(typeOf(value), locals_[value].slots))
    return reject("something else may point into it");
  staysInside(typeOf(instruction.result), isolate.slots);
  if (freshResults_.contains(value)) return;
  if (locals_[value].home) solver_.unify(locals_[value].home, default_, location);
  for (auto [slot, kind] : llvm::zip(locals_[value].slots, shapes_.slotsOf(typeOf(value))))
    if (kind != SlotKind::AlwaysAny && solver_.find(slot) != Solver::own())
      solver_.unify(slot, default_, location);
}

/// Decides the slots of an isolate that a pure block has made, now that the block's regions are
/// known. All that the block made counts as inside, since objects that own one another last with no
/// owner. A slot whose region was never written points to nothing, and stays undecided.
void FunctionChecker::judgeIsolation(const ir::Instruction& instruction) {
  const Shape& contents = locals_[instruction.operand()];
  Location location = instruction.location;
  auto isOutside = [&](Region region) {
    return solver_.nameOf(region) || solver_.levelOf(region) < solver_.level();
  };
  bool isSound = !contents.home || !isOutside(contents.home);
  for (auto [slot, kind, own] :
       llvm::zip(contents.slots, shapes_.slotsOf(typeOf(instruction.operand())),
                 locals_[instruction.result].slots)) {
    if (kind == SlotKind::AlwaysAny) continue;
    bool pointsInside = (contents.home && solver_.find(slot) == solver_.find(contents.home)) ||
                        (!isOutside(slot) && solver_.writeOf(slot));
    // An isolate within this one has no way to name this one's region.
    isSound &= solver_.find(slot) != Solver::any() && !(pointsInside && kind == SlotKind::Isolated);
    if (isSound && (pointsInside || isOutside(slot)))
      solver_.unify(own, pointsInside ? Solver::own() : slot, location);
  }
  if (isSound) return;
  diagnostics_
      .error(ErrorKind::RegionIsolate, location,
             "this cannot be isolated: it may point to data outside itself")
      .help("an isolate points out only through a region parameter, as in `struct Cannon<e'> { "
            "battery &e'Battery; }`");
}

/// Makes the isolates in a value point only into themselves, and says whether they all can.
bool FunctionChecker::staysInside(TypeId type, ArrayRef<Region> slots) {
  bool stays = true;
  for (auto [slot, kind] : llvm::zip(slots, shapes_.slotsOf(type)))
    if (kind == SlotKind::Isolated) stays &= solver_.keepInside(slot);
  return stays;
}

/// The shape of what an isolate holds, when its own region is `inside`.
Shape FunctionChecker::contentsOf(TypeId isolate, ArrayRef<Region> slots, Region inside,
                                  Location location) {
  checkContentsAreKnown(isolate, location);
  Shape contents{inside, {}};
  for (auto [slot, kind] : llvm::zip(slots, shapes_.slotsOf(types_[isolate].element())))
    contents.slots.push_back(kind != SlotKind::Isolated && solver_.keepInside(slot) ? inside
                                                                                    : slot);
  return contents;
}

/// An override knows what an interface's type arguments are. So it can put a pointer in `any'` in
/// one that its caller sees as a `T`, or as pointing into a region that may be `any'`.
bool FunctionChecker::hasOpenInterface(TypeId type) {
  return reach_.hasInterface(type) &&
         (types_[type].hasParameter || !shapes_.slotsOf(types_.unborrowed(type)).empty());
}

/// Whether a function could leave a pointer to its fresh data in something that it was given. Only
/// one in `any'` can point there, which is also where a view is that the function may set.
bool FunctionChecker::mayKeepAnyPointer(const ir::Function& function) {
  auto isOpen = [&](const ir::Parameter& parameter) { return hasOpenInterface(parameter.type.id); };
  return !function.signature.isPure &&
         (reach_.mentionsAny(function.signature) ||
          llvm::any_of(function.signature.parameters, isOpen) ||
          maySetView(types_, function.signature) || hasBoundTakingAny(*function.generics));
}

/// Whether one of the bounds may keep or give back a pointer to any region, or give a place that
/// can.
bool FunctionChecker::hasBoundTakingAny(const ir::Generics& generics) {
  return llvm::any_of(generics.bounds, [&](const ir::Bound& bound) {
    const ir::Signature& signature = bound.signature;
    if (reach_.mentionsAny(signature.result) || hasOpenInterface(signature.result.id)) return true;
    if (signature.isPure)
      return reach_.mentionsAny(signature) && !types_.traits(signature.result.id).isImmutable;
    bool mayStoreArgument = signature.parameters.size() > 1 && maySetView(types_, signature);
    return bound.ambientRegion == word::Any || reach_.mentionsAny(signature) || mayStoreArgument;
  });
}

/// Generic code takes a `T` inside an isolate for the same as a `T` outside it, although the two
/// would point into different regions. So a `T` that a signature puts in an isolate has no
/// pointers.
bool FunctionChecker::isIsolatedInSignature(TypeId parameter, const ir::Function& function) const {
  auto isolates = [&](TypeId type) {
    return types_.is(type, ir::TypeKind::Isolate) &&
           types_.mentions(type, [&](TypeId inner) { return inner == parameter; });
  };
  auto isIn = [&](const ir::Signature& signature) {
    return types_.mentions(signature.result.id, isolates) ||
           llvm::any_of(signature.parameters, [&](const ir::Parameter& each) {
             return types_.mentions(each.type.id, isolates);
           });
  };
  return isIn(function.signature) ||
         llvm::any_of(function.generics->bounds,
                      [&](const ir::Bound& bound) { return isIn(bound.signature); });
}

bool FunctionChecker::mayHoldUnseenPointer(TypeId type) const {
  return types_.mentions(type, [&](TypeId inner) {
    return shapes_.isOpaque(inner) && !isIsolatedInSignature(inner, root_);
  });
}

/// The errors since `errorsBefore`, from passing the arguments, would only echo this one.
bool FunctionChecker::checkIsolatedArguments(CallState& call, size_t errorsBefore) {
  if (!call.generics) return true;
  for (auto [parameter, argument, slots] :
       llvm::zip(call.generics->parameters, call.callee->typeArguments, call.typeArguments)) {
    bool isKnown = !mayHoldUnseenPointer(argument) && !reach_.hasFieldInAny(argument);
    if ((slots.empty() && isKnown) ||
        !isIsolatedInSignature(parameter, program_.functions[call.callee->function]))
      continue;
    if (isKnown && llvm::all_of(slots, [&](Region slot) { return solver_.keepInside(slot); }))
      continue;
    diagnostics_.takeSince(errorsBefore);
    diagnostics_
        .error(ErrorKind::RegionIsolate, call.instruction->location,
               format("`{0}` has `{1}` inside an isolate, so that cannot be `{2}`, which may point "
                      "to other data",
                      call.name, types_.name(parameter), types_.name(argument)))
        .help("write the function for this type, with no type parameter");
    return false;
  }
  return true;
}

void FunctionChecker::checkContentsAreKnown(TypeId isolate, Location location) {
  if (!mayHoldUnseenPointer(isolate)) return;
  diagnostics_
      .error(ErrorKind::RegionIsolate, location,
             format("a type parameter in `{0}` may point anywhere", types_.name(isolate)))
      .help("take the isolate as a parameter of its own, so that callers answer for what it holds");
}

void FunctionChecker::visitOpen(const ir::Instruction& instruction) {
  Location location = instruction.location;
  PlaceShape isolate = placeOf(instruction.place);
  ir::Permission permission = instruction.detail.permission();
  if (permission == ir::Permission::Writable) {
    Symbol local =
        instruction.place.isLocal() ? body_.locals[instruction.place.base].name : Symbol();
    solver_.demandWrite(isolate.shape.home, {Write::Kind::Store, location, local});
  }
  Region opened = solver_.addNamed({intern("opened"),
                                    permission,
                                    NamedRegion::Role::Opened,
                                    "the isolate that is opened here is a region of its own{0}",
                                    {},
                                    location});
  Shape contents = contentsOf(isolate.type, isolate.shape.slots, opened, location);
  locals_[instruction.result].slots = borrowed({types_[isolate.type].element(), contents});
  openings_.push_back({&instruction, opened});
}

} // namespace glen::regions
