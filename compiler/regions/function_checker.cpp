// A function's own regions, and the walk over its pure blocks.
#include "regions/function_checker.h"

#include "support/internal_error.h"

namespace glen::regions {

using ir::Permission;
using Role = NamedRegion::Role;

namespace {

/// A bridge is not the user's code, so its errors are put down to the override that it calls.
void reportOverride(ProgramChecker& checker, const ir::Function& bridge) {
  const ir::Function& called = checker.program.functions[bridge.forwardsTo->function];
  Diagnostic& error = checker.diagnostics.error(
      ErrorKind::RegionImpureOverride, called.location,
      format("this `{0}` asks more of its regions than its callers can grant", called.name));
  if (bridge.location != called.location)
    error.note(bridge.location, "it is an override for this impl")
        .help(hasImpureBound(*bridge.generics)
                  ? "give it the regions that the interface's function has; a bound that it gives "
                    "read-only data must be declared as `pure func`"
                  : "give it the regions that the interface's function has");
}

void checkDeclared(ProgramChecker& checker, ir::FunctionId id) {
  size_t errorsBefore = checker.diagnostics.count();
  FunctionChecker(checker, id).run();
  const ir::Function& function = checker.program.functions[id];
  if (checker.diagnostics.count() == errorsBefore) {
    if (function.kind != ir::FunctionKind::Ordinary) checkObjectStaysApart(checker, id);
  } else if (function.kind == ir::FunctionKind::Bridge && function.forwardsTo) {
    checker.diagnostics.takeSince(errorsBefore);
    reportOverride(checker, function);
  }
}

/// `'T` is `T` for some types, so two impls that differ only in that could be one.
void checkImplsStayApart(const ir::Program& program, Diagnostics& diagnostics) {
  const ir::Types& types = program.types;
  auto hasIsolate = [&](const ir::Impl& impl) {
    auto isIsolate = [&](ir::TypeId type) { return types.is(type, ir::TypeKind::Isolate); };
    return types.mentions(impl.type, isIsolate) || types.mentions(impl.interface, isIsolate);
  };
  for (const auto& [type, impls] : program.impls) {
    for (const ir::Impl& impl : llvm::make_filter_range(impls, hasIsolate)) {
      auto isRival = [&](const ir::Impl& other) {
        return &other != &impl &&
               types[other.interface].nominal() == types[impl.interface].nominal();
      };
      if (llvm::any_of(impls, isRival))
        diagnostics.error(
            ErrorKind::RegionIsolate, impl.location,
            "an impl that names an isolate must be its struct's only one for the interface");
    }
  }
}

} // namespace

RegionTable check(ir::Program& program, Diagnostics& diagnostics, bool spellsOut) {
  checkImplsStayApart(program, diagnostics);
  ProgramChecker checker(program, diagnostics, spellsOut);
  checker.summarizeAll();
  for (ir::FunctionId id : program.functions.ids()) {
    const ir::Function& function = program.functions[id];
    if (program.types.isFull()) break;
    WorkingOn working(function.location);
    if (function.body && !checker.inference.summarizes(id)) checkDeclared(checker, id);
  }
  return std::move(checker.table);
}

FunctionChecker::FunctionChecker(ProgramChecker& whole, ir::FunctionId id)
    : whole_(whole), program_(whole.program), types_(program_.types), shapes_(whole.shapes),
      reach_(whole.reach), diagnostics_(whole.diagnostics), id_(id),
      function_(program_.functions[id]),
      root_(function_.enclosing ? program_.functions[function_.enclosing] : function_),
      infers_(whole.inference.infers(function_.enclosing ? function_.enclosing : id)),
      body_(*function_.body), solver_(diagnostics_), locals_(body_.locals.size()) {}

void FunctionChecker::run() {
  declareRegions();
  declareSignature();
  if (function_.signature.isPure && function_.kind != ir::FunctionKind::Ordinary)
    checkResultCanBeDropped();
  checkBody();
  if (whole_.spellsOut) spellOut();
}

void FunctionChecker::checkBody() {
  std::vector<const ir::Instruction*> instructions;
  for (const ir::Block& block : body_.blocks)
    for (const ir::Instruction& instruction : block.instructions)
      instructions.push_back(&instruction);
  auto isOpening = [](const ir::Instruction* each) { return each->op == ir::Op::Open; };
  opensIsolates_ = llvm::any_of(instructions, isOpening);
  if (opensIsolates_) solver_.keepHistory();
  findBranchesInAny(instructions);
  checkBlock({}, instructions);
  if (!openings_.empty()) checkOpenings();
}

void FunctionChecker::declareRegions() {
  bool isPure = root_.signature.isPure;
  auto declare = [&](Symbol name, Permission permission, Role role, const char* description,
                     Location location) {
    return regions_[name] =
               solver_.addNamed({name, permission, role, description,
                                 location == root_.location ? root_.name : name, location});
  };
  const ir::RegionParameter* lastWritable = nullptr;
  for (const ir::RegionParameter& region : root_.generics->regions)
    if (region.permission == Permission::Writable && !isPure) lastWritable = &region;
  Role defaultRole = infers_ || isDefaultMentioned(root_) ? Role::Default : Role::Fresh;
  for (const ir::RegionParameter& region : root_.generics->regions) {
    Permission permission = isPure ? Permission::Immutable : region.permission;
    declare(region.name, permission, &region == lastWritable ? defaultRole : Role::Declared,
            "`{0}'` is declared here", region.location);
  }
  default_ = lastWritable
                 ? regions_[lastWritable->name]
                 : declare(word::DefaultRegion, Permission::Writable, defaultRole,
                           "what `{0}` makes, or leaves unannotated, is in its default region",
                           root_.location);
  ambient_ =
      isPure ? declare(word::ArgumentsRegion, Permission::Immutable, Role::Declared,
                       "`{0}` is pure, so what its arguments point to is frozen", root_.location)
             : default_;
  if (!root_.generics->empty())
    declare(word::TypeParametersRegion, Permission::Writable, Role::Declared,
            "the bounds of `{0}` may write anywhere", root_.location);
  if (!function_.isNested()) solver_.setDefault(default_);
}

Region FunctionChecker::named(Symbol name) {
  return name == word::OwnRegion ? Solver::own() : regions_.lookup_or(name, Solver::any());
}

Shape FunctionChecker::declaredShape(const ir::AnnotatedType& type) {
  if (hasSummary()) {
    Shape shape = freshShape(type.id);
    annotate(type.id, type.regions, shape, function_.location);
    if (!function_.isNested()) staysInside(type.id, shape.slots);
    return shape;
  }
  auto regionOf = [&](Symbol name) { return named(name); };
  Symbol home = shapes_.homeOf(type);
  bool hasFrozenViews = root_.signature.isPure && !mayRelabelViewsOfInterface();
  return {
      home ? named(home) : default_,
      shapes_.instantiate(type, {regionOf, ambient_, hasFrozenViews ? Region() : solver_.any()})};
}

/// Makes each region of a value one that the function's caller chooses.
void FunctionChecker::leaveToCaller(Shape& shape, ir::TypeId type, Location location) {
  if (shape.home) solver_.markInterface(shape.home, location);
  // A view that the function may set is in `any'` too, so that any view can be stored in it.
  SmallVector<SlotKind> kinds(shapes_.slotsOf(type));
  if (types_.is(type, ir::TypeKind::Ref))
    llvm::copy(shapes_.slotsOf(types_[type].element()), kinds.begin() + 1);
  for (auto [slot, kind] : llvm::zip(shape.slots, kinds)) {
    if (kind == SlotKind::Widening && !solver_.nameOf(slot))
      slot = Solver::any();
    else
      solver_.markInterface(slot, location);
  }
}

bool FunctionChecker::isTakenByRef(ir::LocalId id) const {
  return types_.isView(typeOf(id)) && !types_[typeOf(id)].isRef() &&
         llvm::any_of(body_.blocks, [&](const ir::Block& block) {
           return llvm::any_of(block.instructions, [&](const ir::Instruction& each) {
             return each.op == ir::Op::RefOf && each.place.isLocal() && each.place.base == id;
           });
         });
}

/// Lets the views in a parameter come to be in `any'`, as those in a copy of it could.
void FunctionChecker::widen(Shape& shape, ir::TypeId type, Location location) {
  for (auto [slot, kind] : llvm::zip(shape.slots, shapes_.slotsOf(type))) {
    if (kind != SlotKind::Widening) continue;
    Region given = std::exchange(slot, solver_.fresh());
    solver_.addFlow(given, slot, location);
  }
}

void FunctionChecker::declareSignature() {
  for (auto [index, parameter] : llvm::enumerate(function_.signature.parameters)) {
    ir::TypeId type = parameter.type.id;
    Shape& shape = locals_[ir::LocalId(index)] = declaredShape(parameter.type);
    if (!shapes_.ownsData(type)) shape.home = {};
    bool mayBeCopyable = types_[type].hasParameter && !types_.isObject(type);
    if (function_.signature.isPure && shape.home && !mayBeCopyable) {
      diagnostics_
          .error(ErrorKind::RegionPureOwner, parameter.location, "a pure function takes no owners")
          .help(format("borrow it as `&{0}`, or take an isolate, `'{0}`", types_.name(type)));
    }
    widenGenericViewsOfOverride(index);
    if (hasSummary())
      leaveToCaller(shape, type, parameter.location);
    else if (isTakenByRef(ir::LocalId(index)))
      widen(shape, type, parameter.location);
  }
  result_ = declaredShape(function_.signature.result);
  // A lambda's result may turn out to be in `any'`, which one that is declared never does.
  if (hasSummary() && !function_.isNested())
    leaveToCaller(result_, function_.signature.result.id, function_.location);
  if (!function_.signature.isPure) return;
  // A pure function's read-only views of immutable elements come back in `any'`.
  auto regionOf = [&](Symbol name) { return named(name); };
  result_.slots =
      shapes_.instantiate(function_.signature.result, {regionOf, ambient_, solver_.any()});
}

/// Checks the instructions of one pure block, or of the whole body. An early exit puts outer
/// instructions among a block's own, and these are checked once the block has closed.
void FunctionChecker::checkBlock(ir::PureBlockId id,
                                 ArrayRef<const ir::Instruction*> instructions) {
  size_t firstObligation = obligations_.size();
  auto childOf = [&](const ir::Instruction* instruction) {
    ir::PureBlockId child = instruction->pureBlock;
    while (child != id && body_.pureBlocks[child].parent != id)
      child = body_.pureBlocks[child].parent;
    return child;
  };
  DenseMap<ir::PureBlockId, std::vector<const ir::Instruction*>> children;
  for (const ir::Instruction* instruction : instructions)
    if (instruction->pureBlock != id) children[childOf(instruction)].push_back(instruction);
  for (const ir::Instruction* instruction : instructions) {
    if (instruction->pureBlock == id) {
      visit(*instruction);
    } else if (ir::PureBlockId child = childOf(instruction);
               children[child].front() == instruction) {
      Location location = body_.pureBlocks[child].location;
      auto isolatesBlock = [&](const ir::Instruction* each) {
        return each->op == ir::Op::Isolate && each->location == location;
      };
      if (llvm::any_of(children[child], isolatesBlock))
        solver_.openBlock(location, "while an isolate is made, all that existed before is frozen",
                          "an object that exists cannot go into an isolate: make it inside the "
                          "call, from numbers and text, or pass a clone");
      else
        solver_.openBlock(location, "all that exists outside this pure block is frozen inside it");
      checkBlock(child, children[child]);
      solver_.closeBlock();
    }
  }
  finishBlock(firstObligation);
  if (recordsFacts_) recordFrozen(id);
}

void FunctionChecker::finishBlock(size_t firstObligation) {
  solver_.solveFlows();
  for (const Obligation& obligation : llvm::drop_begin(obligations_, firstObligation))
    judge(obligation);
  obligations_.resize(firstObligation);
}

void FunctionChecker::judge(const Obligation& obligation) {
  Region region = obligation.region;
  if (obligation.kind == Obligation::Kind::Isolated) {
    judgeIsolation(*obligation.instruction);
  } else if (obligation.kind == Obligation::Kind::NotAny) {
    if (solver_.find(region) != Solver::any()) return;
    diagnostics_
        .error(ErrorKind::RegionMixed, obligation.location,
               format("a region of `{0}` cannot be `any'` here: what it calls takes `any'`, and "
                      "could give that back in this region",
                      obligation.name))
        .help(format("write `any'` for that region in the signature of `{0}`", obligation.name));
  } else if (!solver_.isFrozen(region)) {
    for (Region other : obligation.others) {
      bool isEmpty = solver_.isUndecided(other) && !solver_.isInterface(other);
      if (isEmpty || solver_.isFrozen(other) || solver_.find(other) == Solver::own()) continue;
      if (function_.isNested() && solver_.level() == 0 &&
          (solver_.isInterface(region) || solver_.isInterface(other))) {
        separations_.emplace_back(region, other);
      } else if (solver_.mayOverlap(region, other)) {
        Diagnostic& error = diagnostics_.error(
            ErrorKind::RegionOverlap, obligation.location,
            format("{0} needs frozen data, but the same call may write to where that lies",
                   obligation.name ? format("`{0}`", obligation.name) : "what this calls"));
        solver_.explain(error.help("declare the callee's region read-only, without `imm`, or make "
                                   "the call in a `pure block`"),
                        region);
        return;
      }
    }
  }
}

/// The elements of a string or a shared array are in no region, so a frozen view may show those of
/// one whose last copy this function drops: in an owner that it takes, or in data that it writes.
bool FunctionChecker::mayFreeSharedData() {
  auto isImmutable = [&](Region slot) {
    const NamedRegion* name = solver_.nameOf(slot);
    return name && name->permission == Permission::Immutable;
  };
  auto mayFree = [&](size_t index) {
    ir::TypeId type = typeOf(ir::LocalId(index));
    if (!types_.isCopyable(type)) return true;
    if (!function_.signature.isPure && mentionsLocal(type)) return true;
    return !function_.signature.isPure &&
           !llvm::all_of(locals_[ir::LocalId(index)].slots, isImmutable) &&
           reach_.mayHoldShared(type);
  };
  return llvm::any_of(llvm::seq(function_.signature.parameters.size()), mayFree) ||
         (!function_.signature.isPure && hasImpureBound(*function_.generics));
}

void FunctionChecker::recordFrozen(ir::PureBlockId id) {
  bool keepsViewsLive = !hasSummary() && !hasForeignViews_ && !mayFreeSharedData();
  for (ir::LocalId local : body_.locals.ids()) {
    const Shape& shape = locals_[local];
    if (body_.locals[local].pureBlock != id || shape.slots.empty() ||
        !shapes_.isPointer(typeOf(local)))
      continue;
    Region target = shape.slots.front();
    const NamedRegion* name = solver_.nameOf(target);
    // A lambda may run after the call that froze its function's regions.
    bool mayShowSharedData =
        shapes_.isReadOnlyView(typeOf(local)) || types_.isRefToView(typeOf(local));
    bool isImmutable = name && name->permission == Permission::Immutable &&
                       name->role == Role::Declared && !function_.isNested() &&
                       (keepsViewsLive || !mayShowSharedData);
    bool mayShowAnything =
        (name && name->role == Role::Any) || (hasForeignViews_ && mayShowSharedData);
    uint16_t level =
        mayShowAnything ? solver_.level() : std::min(solver_.levelOf(target), solver_.level());
    if (isImmutable || !body_.pureBlocks.empty())
      whole_.table[id_].frozen.emplace_back(local, isImmutable ? 0 : level + 1);
  }
}

void FunctionChecker::spellOut() {
  FunctionRegions& table = whole_.table[id_];
  DenseMap<Region, size_t> numbers;
  auto nameOf = [&](Region region) -> std::string {
    const NamedRegion* name = solver_.nameOf(region);
    if (!name && function_.isNested())
      return format("q{0}'",
                    numbers.try_emplace(solver_.find(region), numbers.size() + 1).first->second);
    if (!name && hasSummary() && !solver_.isInterface(region)) return "x'";
    if (!name && hasSummary())
      return format("r{0}'",
                    numbers.try_emplace(solver_.find(region), numbers.size() + 1).first->second);
    if (!name) name = solver_.nameOf(default_);
    if (name->role == Role::Own) return "";
    if (name->name == word::DefaultRegion) return name->role == Role::Fresh ? "x'" : "m'";
    if (name->name != word::ArgumentsRegion) return format("{0}'", name->name);
    return regions_.contains(intern("r")) ? "arguments'" : "r'";
  };
  SmallVector<std::string> parameters;
  auto declare = [&](Region region) {
    static constexpr const char* permissions[] = {"", " imm", " rw"};
    const NamedRegion* name = solver_.nameOf(region);
    Permission inferred = solver_.writeOf(region) ? Permission::Writable : Permission::ReadOnly;
    std::string text =
        nameOf(region) + permissions[llvm::to_underlying(name ? name->permission : inferred)];
    if (!function_.isNested() && !llvm::is_contained(parameters, text)) parameters.push_back(text);
  };
  table.isInferred = hasSummary() && !function_.isNested();
  if (table.isInferred) {
    llvm::for_each(signatureRegions(), declare);
  } else {
    for (const ir::RegionParameter& region : function_.generics->regions)
      declare(named(region.name));
    declare(ambient_);
    declare(default_);
  }
  for (ir::TypeId parameter : function_.generics->parameters)
    parameters.push_back(types_.name(parameter));
  table.parameters = parameters.empty() ? "" : "<" + llvm::join(parameters, ", ") + ">";
  for (ir::LocalId id : body_.locals.ids())
    table.localTypes.add(shapes_.describe(typeOf(id), locals_[id], nameOf));
  table.locals = body_.locals;
  table.resultType = shapes_.describe(function_.signature.result.id, result_, nameOf);
}

} // namespace glen::regions
