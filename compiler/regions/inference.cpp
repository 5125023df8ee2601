#include "regions/inference.h"

#include "ir/bytes.h"
#include "support/graph.h"

#include <deque>

namespace glen::regions {

using ir::FunctionId;

namespace {

bool isAnnotated(const ir::Signature& signature) {
  return !signature.result.regions.empty() ||
         llvm::any_of(signature.parameters, [](const ir::Parameter& parameter) {
           return !parameter.type.regions.empty();
         });
}

bool hasLocalParameter(const ir::Function& function, const ir::Types& types) {
  return llvm::any_of(function.generics->parameters,
                      [&](ir::TypeId type) { return types.promises(type).isLocal; });
}

/// Whether a bound's result could point, by a `T` or a region of the caller's choice, to what the
/// bound is given or to what that result owns.
bool mayHidePointerInResult(const ir::Signature& bound, Shapes& shapes, ir::Types& types) {
  ir::TypeId result = bound.result.id;
  auto mayPoint = [&](const ir::Parameter& each) {
    return !types.traits(each.type.id).isImmutable;
  };
  bool isOpaque = types.mentions(result, [&](ir::TypeId part) { return shapes.isOpaque(part); });
  bool ownsMore = shapes.ownsData(result) && !types.is(result, ir::TypeKind::Parameter);
  return (isOpaque && llvm::any_of(bound.parameters, mayPoint)) ||
         (ownsMore && (isOpaque || !bound.result.regions.empty()));
}

} // namespace

bool isDefaultMentioned(const ir::Function& function, Shapes& shapes, ir::Types& types) {
  if (function.signature.isPure) return false;
  Symbol declared;
  for (const ir::RegionParameter& region : function.generics->regions)
    if (region.permission == ir::Permission::Writable) declared = region.name;
  Region mark(Solver::own().index + 1);
  auto regionOf = [&](Symbol name) { return name == declared ? mark : Solver::any(); };
  auto mentions = [&](const ir::AnnotatedType& type) {
    Symbol home = shapes.homeOf(type);
    return (shapes.ownsData(type.id) && (!home || home == declared)) ||
           llvm::is_contained(shapes.instantiate(type, {regionOf, mark, Solver::any()}), mark);
  };
  auto isIn = [&](const ir::Signature& signature) {
    return llvm::any_of(signature.parameters,
                        [&](const ir::Parameter& parameter) { return mentions(parameter.type); });
  };
  auto isInBound = [&](const ir::Bound& bound) {
    if (bound.signature.isPure) return mayHidePointerInResult(bound.signature, shapes, types);
    return !bound.ambientRegion && (isIn(bound.signature) || mentions(bound.signature.result));
  };
  return isIn(function.signature) || llvm::any_of(function.generics->bounds, isInBound) ||
         hasLocalParameter(function, types);
}

Inference::Inference(ir::Program& program, Shapes& shapes)
    : program_(program), types_(program.types), verdicts_(program.functions.size()) {
  // A nested function comes after the one that it stands in.
  for (FunctionId id : program.functions.ids()) {
    const ir::Function& function = program.functions[id];
    if (!function.isNested()) verdicts_[id] = judgeSignature(function, shapes);
    Verdict& verdict = verdicts_[function.enclosing ? function.enclosing : id];
    if (!verdict.infers || !function.body) continue;
    verdict.reason = findHiddenWrite(*function.body);
    verdict.infers = !verdict.reason;
  }
}

Inference::Verdict Inference::judgeSignature(const ir::Function& function, Shapes& shapes) const {
  const ir::Generics& generics = *function.generics;
  if (function.kind == ir::FunctionKind::Virtual && generics.regions.empty())
    return {.reason = "it is an interface's function"};
  bool isUnreached = !function.body && program_.isLibrary(function);
  auto isAnnotatedBound = [](const ir::Bound& bound) {
    return bound.ambientRegion || isAnnotated(bound.signature);
  };
  if (function.kind != ir::FunctionKind::Ordinary || isUnreached || !generics.regions.empty() ||
      isAnnotated(function.signature) || llvm::any_of(generics.bounds, isAnnotatedBound) ||
      !isDefaultMentioned(function, shapes, types_))
    return {};
  if (function.isUnsafe || function.hasUnsafeBlock) return {.reason = "it has unsafe code"};
  // These two tie what a type parameter points to to one region, which is the default one.
  if (hasLocalParameter(function, types_))
    return {.reason = "it has a type parameter that is `local`"};
  auto mayGivePointers = [&](const ir::Bound& bound) {
    return bound.signature.isPure && !types_.traits(bound.signature.result.id).isImmutable;
  };
  if (llvm::any_of(generics.bounds, mayGivePointers))
    return {.reason = "one of its pure bounds gives what is not immutable"};
  return {.infers = true};
}

/// No region says what C, or a raw pointer, leads to.
const char* Inference::findHiddenWrite(const ir::Body& body) const {
  for (const ir::Block& block : body.blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      if (instruction.op == ir::Op::Call && instruction.detail.callee().function) {
        const ir::Function& callee = program_.functions[instruction.detail.callee().function];
        if (callee.kind == ir::FunctionKind::Extern && !program_.isLibrary(callee))
          return "it calls C";
      }
      ArrayRef<ir::Projection> path = instruction.place.projections;
      bool readsField =
          instruction.result && !path.empty() && path.back().kind == ir::Projection::Kind::Field;
      if (!readsField) continue;
      ir::TypeId read = body.locals[instruction.result].type;
      if (types_[read].isRef()) read = types_[read].element();
      if (ir::holdsPointer(types_, read)) return "it reads a field with a raw pointer in it";
    }
  }
  return nullptr;
}

void Inference::forEachSummarized(llvm::function_ref<bool(FunctionId)> summarize,
                                  llvm::function_ref<void(ArrayRef<FunctionId>)> settle) const {
  auto isMember = [&](FunctionId id) {
    return id && summarizes(id) && program_.functions[id].body;
  };
  Graph<FunctionId> uses;
  for ([[maybe_unused]] FunctionId id : program_.functions.ids()) uses.addNode();
  for (FunctionId id : llvm::make_filter_range(program_.functions.ids(), isMember)) {
    for (const ir::Block& block : program_.functions[id].body->blocks) {
      for (const ir::Instruction& instruction : block.instructions) {
        const ir::Callee* callee = instruction.detail.calleeOrNull();
        if (!callee) continue;
        if (isMember(callee->function)) uses.addEdge(id, callee->function);
        for (FunctionId witness : llvm::make_filter_range(callee->witnesses, isMember))
          uses.addEdge(id, witness);
      }
    }
  }
  uses.forEachComponent([&](ArrayRef<FunctionId> members, bool isCycle) {
    if (!isMember(members.front())) return;
    if (!isCycle) {
      summarize(members.front());
      return settle(members);
    }
    DenseSet<FunctionId> inCycle(members.begin(), members.end());
    DenseSet<FunctionId> isWaiting = inCycle;
    for (std::deque waiting(members.begin(), members.end()); !waiting.empty();
         waiting.pop_front()) {
      isWaiting.erase(waiting.front());
      if (!summarize(waiting.front())) continue;
      for (FunctionId user : uses.predecessorsOf(waiting.front()))
        if (inCycle.contains(user) && isWaiting.insert(user).second) waiting.push_back(user);
    }
    settle(members);
  });
}

} // namespace glen::regions
