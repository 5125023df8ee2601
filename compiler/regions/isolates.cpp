// Making and opening isolates. Nothing outside an isolate points into it, and nothing in it points
// out, except while a call has it open.
#include "regions/function_checker.h"

#include "ir/live_variables.h"

namespace glen::regions {

using ir::LocalId;
using ir::Op;
using ir::TypeId;

void FunctionChecker::visitIsolate(const ir::Instruction& instruction) {
  LocalId value = instruction.operand();
  Location location = instruction.location;
  auto reject = [&](StringRef reason) {
    diagnostics_
        .error(ErrorKind::RegionIsolate, location, format("this cannot be isolated: {0}", reason))
        .help("isolate a call, as in `'make(..)`, whose result points only to what it made itself");
  };
  if (types_.mentions(typeOf(value), [&](TypeId type) { return isOpaque(type); }))
    return reject("a type parameter may point anywhere");
  if (reach_.hasFieldInAny(typeOf(value))) return reject("a field in `any'` may point anywhere");
  if (types_.isCopyable(typeOf(value)) && !locals_[value].slots.empty())
    return reject("it only points to other data");

  Regions regions = locals_[value].slots;
  if (locals_[value].home) regions.push_back(locals_[value].home);
  ir::IsolateProof proof = instruction.detail.isolateProof();
  if (proof == ir::IsolateProof::PureBlock) {
    for (Region region : regions)
      obligations_.push_back({Obligation::Kind::Isolated, location, {}, region});
  } else if (freshResults_.contains(value)) {
    return;
  } else if (proof == ir::IsolateProof::Returned &&
             solver_.nameOf(default_)->role == NamedRegion::Role::Fresh && solver_.level() == 0 &&
             !mayKeepAnyPointer(root_)) {
    for (Region region : regions) solver_.unify(region, default_, location);
  } else {
    reject("something else may point into it");
  }
}

/// Whether a function could leave a pointer to its fresh data in something that it was given. Only
/// one in `any'` can point there.
bool FunctionChecker::mayKeepAnyPointer(const ir::Function& function) {
  return !function.signature.isPure &&
         (reach_.mentionsAny(function.signature) || hasBoundTakingAny(*function.generics));
}

/// Whether one of the bounds may keep a pointer to any region.
bool FunctionChecker::hasBoundTakingAny(const ir::Generics& generics) {
  return llvm::any_of(generics.bounds, [&](const ir::Bound& bound) {
    return !bound.signature.isPure &&
           (bound.ambientRegion == word::Any || reach_.mentionsAny(bound.signature) ||
            reach_.mentionsAny(bound.signature.result));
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
  return types_.mentions(
      type, [&](TypeId inner) { return isOpaque(inner) && !isIsolatedInSignature(inner, root_); });
}

void FunctionChecker::checkIsolatedArgument(CallState& call, size_t position) {
  TypeId parameter = call.generics->parameters[position];
  TypeId argument = call.callee->typeArguments[position];
  bool mayPoint = !call.typeArguments[position].empty() || mayHoldUnseenPointer(argument);
  if (!mayPoint || !isIsolatedInSignature(parameter, program_.functions[call.callee->function]))
    return;
  diagnostics_
      .error(ErrorKind::RegionIsolate, call.instruction->location,
             format("`{0}` has `{1}` inside an isolate, so that cannot be `{2}`, which may point "
                    "to other data",
                    call.name, types_.name(parameter), types_.name(argument)))
      .help("write the function for this type, with no type parameter");
}

void FunctionChecker::checkContentsAreKnown(TypeId isolate, Location location) {
  if (!mayHoldUnseenPointer(isolate)) return;
  diagnostics_
      .error(ErrorKind::RegionIsolate, location,
             format("a type parameter in `{0}` may point anywhere", types_.name(isolate)))
      .help("take the isolate as a parameter of its own, so that callers answer for what it holds");
}

void FunctionChecker::visitOpen(const ir::Instruction& instruction) {
  checkContentsAreKnown(types_.typeOf(instruction.place, body_), instruction.location);
  ir::Permission permission = instruction.detail.permission();
  if (permission == ir::Permission::Writable)
    solver_.demandWrite(
        placeOf(instruction.place).shape.home,
        {Write::Kind::Store, instruction.location, body_.locals[instruction.place.base].name});
  Region opened = solver_.addNamed({intern("opened"),
                                    permission,
                                    NamedRegion::Role::Opened,
                                    "the isolate that is opened here is a region of its own{0}",
                                    {},
                                    instruction.location});
  locals_[instruction.result] = uniformShape(typeOf(instruction.result), opened);
  openings_[instruction.result] = instruction.place.base;
}

/// The local whose opening the instruction uses, if it uses one.
LocalId FunctionChecker::isolateUsedBy(const ir::Instruction& instruction) const {
  LocalId isolate;
  ir::forEachUse(instruction, [&](LocalId id) { isolate = openings_.lookup_or(id, isolate); });
  return isolate;
}

/// While an opening waits for its call, nothing else may open, move or replace the isolate.
void FunctionChecker::checkOpeningsAreExclusive() {
  if (openings_.empty()) return;
  ir::LiveVariables liveness(body_, [&](LocalId id) { return openings_.contains(id); });
  for (ir::BlockId block : body_.blocks.ids()) {
    ir::LocalSet live = liveness.onExit(block);
    for (const ir::Instruction& instruction : llvm::reverse(body_.blocks[block].instructions)) {
      for (unsigned index : live) {
        LocalId isolate = openings_.lookup(LocalId(index));
        if (LocalId(index) == instruction.result || instruction.place.base != isolate) continue;
        diagnostics_.error(
            ErrorKind::RegionOpened, instruction.location,
            format("`{0}` is open for a call, and cannot be used again until that is made",
                   body_.locals[isolate].name));
      }
      liveness.stepBack(instruction, live);
    }
  }
}

/// An opening may be converted any number of times on the way to its call. Whatever else takes it,
/// such as a constructor or a variable, would keep it.
void FunctionChecker::followOpenings(const ir::Instruction& instruction) {
  if (openings_.empty() || instruction.op == Op::Call || !isolateUsedBy(instruction)) return;
  LocalId holder = instruction.result;
  if (instruction.op == Op::Init) holder = instruction.place.base;
  bool isStore = instruction.op == Op::Assign || instruction.op == Op::Exchange;
  if (instruction.op == Op::Construct || (holder && body_.locals[holder].name)) {
    requireNotOpened(holder, /*mayHoldAnything=*/true, instruction.location);
  } else if (isStore || instruction.op == Op::Return) {
    requireNotOpened(instruction.operand(), /*mayHoldAnything=*/true, instruction.location);
  } else if (holder && !locals_[holder].slots.empty()) {
    LocalId isolate = isolateUsedBy(instruction);
    openings_[holder] = isolate;
  }
}

/// Nothing that lasts beyond a call may point into an isolate that it opens. `written` holds the
/// regions that the callee may write.
void FunctionChecker::checkOpenedCall(const ir::Instruction& call, ArrayRef<Region> written) {
  if (!isolateUsedBy(call)) return;
  auto isWritten = [&](Region region) {
    return llvm::any_of(written,
                        [&](Region other) { return solver_.find(other) == solver_.find(region); });
  };
  // No slot shows what a bound puts in a `T`, or keeps in `any'`.
  bool mayComeFromBound =
      !root_.generics->bounds.empty() && mayHoldUnseenPointer(typeOf(call.result));
  bool mayGoToBound =
      isWritten(named(word::TypeParametersRegion)) && hasBoundTakingAny(*root_.generics);
  requireNotOpened(call.result,
                   types_.isView(typeOf(call.result)) || mayComeFromBound || mayGoToBound,
                   call.location);
  for (LocalId argument : call.operands) {
    if (openings_.contains(argument) || freshResults_.contains(argument)) continue;
    if (!shapes_.ownsData(typeOf(argument)) && llvm::none_of(locals_[argument].slots, isWritten))
      continue;
    const ir::Type& type = types_[typeOf(argument)];
    requireNotOpened(argument, type.kind == ir::TypeKind::Ref && types_.isView(type.element()),
                     call.location);
  }
}

/// A field in `any'` takes a pointer of any region, and has no slot to show it. So does a view's
/// unannotated field, which the caller answers for with `mayHoldAnything`.
void FunctionChecker::requireNotOpened(LocalId id, bool mayHoldAnything, Location location) {
  Regions regions = locals_[id].slots;
  if (shapes_.ownsData(typeOf(id)) && locals_[id].home) regions.push_back(locals_[id].home);
  if (mayHoldAnything || reach_.hasFieldInAny(typeOf(id))) regions.push_back(solver_.any());
  for (Region region : regions)
    obligations_.push_back({Obligation::Kind::NotOpened, location, {}, region});
}

} // namespace glen::regions
