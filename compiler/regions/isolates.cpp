// Making and opening isolates. Nothing outside an isolate points into it, and nothing in it points
// out, except while a call has it open.
#include "regions/function_checker.h"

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
  auto isOpaque = [&](TypeId type) {
    return types_.is(type, ir::TypeKind::Parameter) && !types_.parameter(type).isSize &&
           !types_.promises(type).isImm && !types_.promises(type).isPlain;
  };
  if (types_.mentions(typeOf(value), isOpaque))
    return reject("a type parameter may point anywhere");
  if (shapes_.hasFieldInAny(typeOf(value))) return reject("a field in `any'` may point anywhere");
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
             solver_.nameOf(default_)->role == NamedRegion::Role::Fresh && solver_.level() == 0) {
    for (Region region : regions) solver_.unify(region, default_, location);
  } else {
    reject("something else may point into it");
  }
}

void FunctionChecker::visitOpen(const ir::Instruction& instruction) {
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
  openings_.insert(instruction.result);
}

bool FunctionChecker::usesOpening(const ir::Instruction& instruction) const {
  bool usesOne = false;
  ir::forEachUse(instruction, [&](LocalId id) { usesOne |= openings_.contains(id); });
  return usesOne;
}

/// An opening may be converted any number of times on the way to its call. Whatever else takes it,
/// such as a constructor or a variable, would keep it.
void FunctionChecker::followOpenings(const ir::Instruction& instruction) {
  if (openings_.empty() || instruction.op == Op::Call || !usesOpening(instruction)) return;
  LocalId holder = instruction.result;
  if (instruction.op == Op::Init) holder = instruction.place.base;
  bool isStore = instruction.op == Op::Assign || instruction.op == Op::Exchange;
  if (instruction.op == Op::Construct || (holder && body_.locals[holder].name)) {
    requireNotOpened(holder, /*mayHoldAnything=*/true, instruction.location);
  } else if (isStore || instruction.op == Op::Return) {
    requireNotOpened(instruction.operand(), /*mayHoldAnything=*/true, instruction.location);
  } else if (holder && !locals_[holder].slots.empty()) {
    openings_.insert(holder);
  }
}

/// Nothing that lasts beyond a call may point into an isolate that it opens. `written` holds the
/// regions that the callee may write.
void FunctionChecker::checkOpenedCall(const ir::Instruction& call, ArrayRef<Region> written) {
  if (!usesOpening(call)) return;
  auto isWritten = [&](Region region) {
    return llvm::any_of(written,
                        [&](Region other) { return solver_.find(other) == solver_.find(region); });
  };
  requireNotOpened(call.result, types_.isView(typeOf(call.result)), call.location);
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
  if (mayHoldAnything || shapes_.hasFieldInAny(typeOf(id))) regions.push_back(solver_.any());
  for (Region region : regions)
    obligations_.push_back({Obligation::Kind::NotOpened, location, {}, region});
}

} // namespace glen::regions
