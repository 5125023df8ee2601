// Checks the functions that meet a callee's bounds, at the call or construction that supplies them.
#include "regions/function_checker.h"
#include "regions/read_only_overrides.h"

namespace glen::regions {

using ir::Permission;
using ir::TypeId;

namespace {

/// Those of the parameters, and then that of the result.
SmallVector<TypeId, 4> typesOf(const ir::Signature& signature) {
  auto types = llvm::map_to_vector<4>(
      signature.parameters, [](const ir::Parameter& parameter) { return parameter.type.id; });
  types.push_back(signature.result.id);
  return types;
}

} // namespace

void FunctionChecker::checkWitnesses(CallState& call) {
  if (!call.generics) return;
  for (auto [bound, witness] : llvm::zip(call.generics->bounds, call.callee->witnesses)) {
    if (bound.signature.isPure)
      checkPureWitness(call, bound, witness);
    else if (!call.summary)
      checkImpureWitness(call, bound, witness);
  }
  if (!call.summary) return;
  for (const BoundCall& made : call.summary->boundCalls) {
    const ir::Bound& bound = call.generics->bounds[made.bound];
    SmallVector<Shape, 3> shapes;
    for (auto [type, shape] : llvm::zip(typesOf(bound.signature), made.shapes))
      shapes.push_back(shapeIn(call, type, shape));
    applyWitness(call, bound, call.callee->witnesses[made.bound.index], shapes);
  }
}

void FunctionChecker::recordBoundCall(BoundCall call, Location location) {
  for (auto [type, shape] :
       llvm::zip(typesOf(function_.generics->bounds[call.bound].signature), call.shapes)) {
    for (auto [slot, kind] : llvm::zip(shape.slots, shapes_.slotsOf(type)))
      if (kind == SlotKind::Widening) slot = Solver::any();
    leaveToCaller(shape, type, location);
  }
  boundCalls_.push_back(std::move(call));
}

/// A struct keeps its witnesses for its drop and its overrides. They may run when what is frozen
/// here has thawed, and when regions that are apart here have merged.
void FunctionChecker::checkStoredWitnesses(CallState& call, ir::NominalId type) {
  for (auto [id, witness] : llvm::zip(call.generics->bounds.ids(), call.callee->witnesses)) {
    const ir::Bound& bound = call.generics->bounds[id];
    if (bound.signature.isPure || isCalledWhenReadOnly(program_, type, id)) {
      checkPureWitness(call, bound, witness);
      continue;
    }
    const Summary* summary = whole_.summaryOf(witness);
    if (!summary || summary->separations.empty()) {
      checkImpureWitness(call, bound, witness);
      continue;
    }
    diagnostics_
        .error(ErrorKind::RegionOverlap, call.instruction->location,
               format("`{0}` keeps a `{1}` that needs frozen data, and may call it when that is no "
                      "longer frozen",
                      call.name, bound.name))
        .help(format("declare the region of `{0}` read-only, without `imm`", bound.name));
  }
}

void FunctionChecker::checkImpureWitness(CallState& call, const ir::Bound& bound,
                                         ir::FunctionId witness) {
  Region ambient = call.home;
  for (const CalleeRegion& region : call.regions)
    if (bound.ambientRegion && region.name == bound.ambientRegion) ambient = region.variable;
  if (bound.ambientRegion == word::Any) ambient = solver_.any();
  auto shapeOf = [&](const ir::AnnotatedType& type) {
    Shape shape = shapeIn(call, type, ambient, solver_.any());
    if (!shapes_.homeOf(type) && shapes_.ownsData(type.id)) shape.home = ambient;
    return shape;
  };
  auto shapes =
      llvm::map_to_vector(bound.signature.parameters,
                          [&](const ir::Parameter& parameter) { return shapeOf(parameter.type); });
  shapes.push_back(shapeOf(bound.signature.result));
  applyWitness(call, bound, witness, shapes);
}

/// `shapes` are those of the arguments, and then of the result, in one call of the bound.
void FunctionChecker::applyWitness(CallState& call, const ir::Bound& bound, ir::FunctionId witness,
                                   ArrayRef<Shape> shapes) {
  Location location = call.instruction->location;
  for (const Shape& shape : shapes)
    for (Region slot : shape.slots) mergeSources(call, slot);
  ArrayRef<Shape> arguments = shapes.drop_back();
  size_t writtenBefore = call.written.size();
  Shape result = applySummary(witness, arguments, location, call.written);
  // What it writes may be an interface value, whose overrides write all that the value can reach.
  if (call.written.size() > writtenBefore) {
    for (const Shape& argument : arguments) call.reached.append(argument.slots);
    keepStoredRegionsWhole(call, arguments, ArrayRef(call.written).drop_front(writtenBefore));
  }

  const Shape& wanted = shapes.back();
  TypeId given = program_.functions[witness].signature.result.id;
  flow(result, wanted, given, location);
  // The callee may write through what it is given: through a slot of its own, through the plain
  // references in an owner, or by dropping an owner whose type it cannot see.
  for (Region slot : wanted.slots)
    if (CalleeRegion* region = findRegion(call, slot);
        region && region->permission == Permission::Writable)
      call.written.push_back(slot);
  bool opensOwner = reach_.hasPointerField(bound.signature.result.id) ||
                    (reach_.hasPointerField(given) && reach_.hasDeclaredDrop(given));
  if (opensOwner && shapes_.ownsData(given) && wanted.home) call.written.push_back(wanted.home);
}

/// What a witness could store behind a pointer that it writes must be in the region that is there,
/// so that one cannot stand for several.
void FunctionChecker::keepStoredRegionsWhole(CallState& call, ArrayRef<Shape> arguments,
                                             ArrayRef<Region> written) {
  auto isWritten = [&](Region slot) {
    return llvm::any_of(written,
                        [&](Region other) { return solver_.find(other) == solver_.find(slot); });
  };
  for (const Shape& argument : arguments)
    for (Region slot : ArrayRef(argument.slots).drop_until(isWritten))
      if (CalleeRegion* region = findRegion(call, slot))
        for (Region source : region->sources)
          solver_.unify(slot, source, call.instruction->location);
}

/// The witness is checked as if it were called in a pure block, on data in a region of its own.
void FunctionChecker::checkPureWitness(CallState& call, const ir::Bound& bound,
                                       ir::FunctionId witness) {
  Location location = call.instruction->location;
  const Summary* summary = whole_.summaryOf(witness);
  if (!summary) return;
  if (summary->impureBoundCall)
    return reportImpureBound(summary->reportsInside ? summary->impureBoundCall : location, {});
  std::string description =
      format(call.signature && call.signature->isPure
                 ? "`{0}` is pure, so what it calls runs with every argument and capture frozen"
                 : "a pure bound of `{0}` is met here, with every argument and capture frozen",
             call.name);
  if (summary->reportsInside)
    description = "all that exists outside a parallel loop is frozen inside it";
  else if (!bound.signature.isPure)
    description = "an override that takes this struct as read-only calls its bound, so that "
                  "must write nothing";
  Region given = solver_.addNamed({intern("given"), Permission::Immutable, NamedRegion::Role::Given,
                                   bound.name == word::Call
                                       ? "this lambda must be pure, so its arguments are frozen"
                                       : "the bound `{0}` is pure, so its arguments are frozen",
                                   bound.name, location});
  auto shapeOf = [&](const ir::AnnotatedType& type) {
    Shape shape = shapeIn(call, type, given, solver_.any());
    for (Region slot : shape.slots) mergeSources(call, slot);
    return Shape{{}, shape.slots};
  };
  auto arguments =
      llvm::map_to_vector(bound.signature.parameters,
                          [&](const ir::Parameter& parameter) { return shapeOf(parameter.type); });
  size_t firstObligation = obligations_.size();
  solver_.openBlock(
      location, description,
      summary->reportsInside
          ? "an iteration can change only what it makes, and its own part of one list: "
            "loop with `parallel foreach ref x in list`, or for the index with "
            "`[start, part] in list.parts(1)`; to gather results, use the loop's own "
            "value, `parallelFold` or a `Mutex`"
          : "");
  Regions written;
  Shape result = applySummary(witness, arguments, location, written);
  // The callee cannot see what the drop of a type argument writes, and may run it while all this
  // is still frozen.
  if (llvm::any_of(call.generics->parameters,
                   [&](TypeId parameter) { return mayDropResult(bound, parameter); })) {
    Regions dropped;
    shapes_.addDropWrites(program_.functions[witness].signature.result.id, result.slots, dropped);
    for (Region region : dropped) solver_.demandWrite(region, {Write::Kind::Drop, location});
  }
  finishBlock(firstObligation);
  solver_.closeBlock();
  Shape wanted = shapeOf(bound.signature.result);
  wanted.home = call.home;
  auto givesAnyData = [&](const ir::Bound& other) {
    return reach_.mentionsAny(other.signature.result);
  };
  bool mayHaveAnyData = !call.signature || reach_.mentionsAny(*call.signature) ||
                        llvm::any_of(call.generics->bounds, givesAnyData);
  auto isOfTypeArgument = [&](Region slot) {
    return llvm::any_of(call.typeArguments,
                        [&](const Regions& slots) { return llvm::is_contained(slots, slot); });
  };
  // The callee could write the fresh result, and so call code in it that writes through a `T`.
  TypeId declared = bound.signature.result.id;
  auto isWrittenThrough = [&](Region slot) {
    return slot != Solver::any() && isOfTypeArgument(slot);
  };
  if (llvm::any_of(wanted.slots, isWrittenThrough) &&
      (reach_.hasInterface(declared) || reach_.hasStoredBound(declared))) {
    diagnostics_
        .error(ErrorKind::RegionHidden, location,
               format("the pure bound `{0}` gives a `{1}`, whose code could write through a type "
                      "argument that points to frozen data",
                      bound.name, types_.name(declared)))
        .note(bound.location, "the bound is here")
        .help("use a type argument that holds no references, such as an index");
    return;
  }
  // A type argument that points into the bound's arguments points to whatever the callee had.
  for (auto [found, slot] : llvm::zip(result.slots, wanted.slots)) {
    if (solver_.find(found) != solver_.find(given) || slot == given) continue;
    found = slot;
    if (slot != Solver::any() && !isOfTypeArgument(slot)) {
      diagnostics_
          .error(ErrorKind::RegionMixed, location,
                 format("this `{0}` gives back a pointer into its arguments, which the bound puts "
                        "in another region",
                        bound.name))
          .note(bound.location, "the bound is here")
          .help("give the bound's parameter and its result the same region");
      return;
    }
    solver_.addFlow(call.home, slot, location);
    for (const CalleeRegion& region : call.regions) {
      for (Region source : region.sources) solver_.addFlow(source, slot, location);
      // Only what another bound gives can be in this one.
      if (region.name && region.sources.empty()) solver_.addFlow(region.variable, slot, location);
    }
    if (mayHaveAnyData) solver_.addFlow(solver_.any(), slot, location);
  }
  flow(result, wanted, program_.functions[witness].signature.result.id, location);
}

void FunctionChecker::callImpureBound(Location location, Location inner) {
  if (!impureBoundCall_) impureBoundCall_ = location;
  if (solver_.level() > 0 || root_.signature.isPure) reportImpureBound(location, inner);
}

void FunctionChecker::reportImpureBound(Location location, Location inner) {
  Diagnostic& error =
      diagnostics_.error(ErrorKind::RegionImpureBound, location,
                         "this calls a bound that is not pure, where everything is frozen");
  if (inner && inner != location && !program_.isLibrary(function_))
    error.note(inner, "the bound is called here");
  error.help("write the bound as `pure func`");
}

} // namespace glen::regions
