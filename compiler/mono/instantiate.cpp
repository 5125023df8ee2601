// Which instances exist.
#include "ir/bytes.h"
#include "mono/instantiator.h"
#include "support/limits.h"

namespace glen::mono {

using ir::FunctionId;
using ir::FunctionKind;
using ir::TypeId;

std::unique_ptr<Module> instantiate(ir::Program& program, Diagnostics& diagnostics) {
  auto module = std::make_unique<Module>(program);
  Instantiator(*module, diagnostics).run();
  if (!diagnostics.empty()) return module;
  orderGlobals(*module, diagnostics);
  checkSentTypes(*module, diagnostics);
  noteTypesPunnedByBuiltins(*module);
  guardLentArrays(*module);
  return module;
}

StringRef roleOf(FunctionKind kind) {
  if (kind == FunctionKind::Adapter) return "#adapter";
  if (kind == FunctionKind::Bridge) return "#bridge";
  return kind == FunctionKind::Virtual ? "#virtual" : "";
}

void Instantiator::run() {
  empty_ = intern({.generics = program_.addGenerics({})});
  for (ir::GlobalId id : program_.globals.ids())
    if (!program_.isLibrary(program_.globals[id])) requireGlobal(id);
  if (program_.entry) module_.entry = require({program_.entry, empty_}, {});
  for (FunctionId id : program_.functions.ids())
    if (program_.functions[id].isExported && program_.functions[id].body) require({id, empty_}, {});
  do {
    while (!pending_.empty() && !hasFailed_) {
      current_ = pending_.back();
      pending_.pop_back();
      instantiateBody(current_);
      hasFailed_ = hasFailed_ || types_.isFull();
    }
  } while (!hasFailed_ && addOverrides());
  // Names can be long, so a program that is past a limit is refused without them.
  if (hasFailed_) return;
  checkPlainInstances();
  nameInstances(module_);
}

uint32_t Instantiator::identityOf(ArrayRef<uint32_t> key) {
  auto known = identities_.find(key);
  if (known == identities_.end())
    known = identities_.try_emplace(arena_.copy(key), identities_.size()).first;
  return known->second;
}

const Instantiator::Environment* Instantiator::intern(Environment environment) {
  if (empty_ && environment.generics->empty()) return empty_;
  Key key{
      UINT32_MAX,
      genericsNumbers_.try_emplace(environment.generics, genericsNumbers_.size()).first->second};
  for (TypeId type : environment.types) key.push_back(type.index);
  for (const Witness& witness : environment.witnesses) key.push_back(witness.identity);
  environment.identity = identityOf(key);
  std::unique_ptr<Environment>& interned = environments_[environment.identity];
  if (!interned) interned = std::make_unique<Environment>(std::move(environment));
  return interned.get();
}

Instantiator::Witness Instantiator::witnessOf(FunctionId id, const Environment& environment) {
  if (auto known = witnesses_.find({id, &environment}); known != witnesses_.end())
    return known->second;
  const ir::Function& adapter = program_.functions[id];
  Witness witness{.adapter = id, .environment = adapter.generics->empty() ? empty_ : &environment};
  auto isCall = [](const ir::Instruction& instruction) {
    return instruction.op == ir::Op::Call || instruction.op == ir::Op::Construct;
  };
  if (adapter.forwardsTo && adapter.forwardsTo->bound) {
    witness.identity = environment.witnesses[adapter.forwardsTo->bound.index].identity;
  } else if (adapter.forwardsTo) {
    Target target = targetOf(*adapter.forwardsTo, *witness.environment);
    witness.identity = identityOf({target.function.index, target.environment->identity});
  } else if (adapter.kind == FunctionKind::Adapter &&
             llvm::none_of(adapter.body->blocks, [&](const ir::Block& block) {
               return llvm::any_of(block.instructions, isCall);
             })) {
    // A built-in operator, which its name and the bound's types decide.
    witness.identity = identityOf(adapter.name.index);
  } else {
    witness.identity = identityOf({id.index, witness.environment->identity});
  }
  return witnesses_[{id, &environment}] = witness;
}

Instantiator::Target Instantiator::targetOf(const ir::Callee& callee,
                                            const Environment& environment) {
  if (callee.bound) {
    const Witness& witness = environment.witnesses[callee.bound.index];
    return {witness.adapter, witness.environment};
  }
  const ir::Function& function = program_.functions[callee.function];
  if (function.generics->empty()) return {callee.function, empty_};
  if (function.isNested()) return {callee.function, &environment};
  Environment inner{.generics = function.generics};
  for (TypeId type : callee.typeArguments)
    inner.types.push_back(types_.substitute(type, environment.substitution()));
  for (FunctionId adapter : callee.witnesses)
    inner.witnesses.push_back(witnessOf(adapter, environment));
  return {callee.function, intern(std::move(inner))};
}

ir::Signature Instantiator::concrete(ir::Signature signature, const Environment& environment) {
  return types_.substitute(std::move(signature), environment.substitution());
}

/// An adapter that neither converts nor checks anything needs no instance.
Instantiator::Target Instantiator::skipAdapters(Target target) {
  const ir::Function& adapter = program_.functions[target.function];
  if (adapter.kind != FunctionKind::Adapter || !adapter.forwardsTo) return target;
  if (auto known = pastAdapters_.find({target.function, target.environment});
      known != pastAdapters_.end())
    return known->second;

  Target next = targetOf(*adapter.forwardsTo, *target.environment);
  ir::Signature outer = concrete(adapter.signature, *target.environment);
  ir::Signature inner = concrete(program_.functions[next.function].signature, *next.environment);
  auto passes = [&](TypeId from, bool isChecked, TypeId to, bool needsCheck) {
    return from == to && (isChecked || !needsCheck || !types_.canBeStale(to));
  };
  auto passesParameter = [&](const ir::Parameter& from, const ir::Parameter& to) {
    return passes(from.type.id, from.isLive, to.type.id, to.isLive);
  };
  bool isTransparent =
      std::ranges::equal(outer.parameters, inner.parameters, passesParameter) &&
      passes(inner.result.id, inner.isResultLive, outer.result.id, outer.isResultLive);
  bool skips = isTransparent && program_.functions[next.function].kind != FunctionKind::Builtin;
  Target last = skips ? skipAdapters(next) : target;
  return pastAdapters_[{target.function, target.environment}] = last;
}

FunctionId Instantiator::require(Target target, Location location) {
  if (FunctionId known = instances_.lookup({target.function, target.environment})) return known;
  const ir::Function& function = program_.functions[target.function];
  Instance instance;
  static_cast<ir::Prototype&>(instance) = function;
  instance.generics = empty_->generics;
  instance.signature = concrete(std::move(instance.signature), *target.environment);
  instance.typeArguments = target.environment->types;
  bool isGenerated =
      function.kind == FunctionKind::Adapter || function.kind == FunctionKind::Derived ||
      function.kind == FunctionKind::Virtual || function.kind == FunctionKind::Bridge;
  instance.usesCallerSite = (isGenerated || program_.isLibrary(function)) &&
                            target.function != program_.entry &&
                            function.kind != FunctionKind::Initializer;

  if (instance.usesCallerSite) instance.usersCall = blameUser(location);
  FunctionId id = instances_[{target.function, target.environment}] =
      module_.functions.add(std::move(instance));
  requests_.add({target, current_, location, current_ ? requests_[current_].depth + 1 : 0});
  hasFailed_ = hasFailed_ || !checkGrowth(requests_[id]);
  if (function.body) pending_.push_back(id);
  if (function.kind == FunctionKind::Builtin) noteBuiltin(id, *target.environment, location);
  if (function.kind == FunctionKind::Virtual) virtuals_.push_back(id);
  return id;
}

void Instantiator::noteBuiltin(FunctionId id, const Environment& environment, Location location) {
  for (TypeId type : environment.types) checkType(type, location);
  for (const Witness& witness : environment.witnesses) {
    FunctionId runs = require({witness.adapter, witness.environment}, location);
    module_.functions[id].targets.emplace_back(TypeId(), runs);
  }
  const Instance& builtin = module_.functions[id];
  module_.usesThreads |= builtin.builtin == ir::Builtin::ParallelFor;
  module_.readsErrno |= builtin.builtin == ir::Builtin::Errno;
  if (builtin.builtin != ir::Builtin::CastSpan) return;
  std::optional<Diagnostic> error = ir::checkCast(types_, builtin.signature, blameUser(location));
  if (error && !std::exchange(hasFailed_, true)) diagnostics_.report(std::move(*error));
}

bool Instantiator::checkGrowth(const Request& request) {
  if (request.target.environment == empty_) return true;
  // A chain can come back to a function only as often as that has instances.
  unsigned& instanceCount = instanceCounts_[request.target.function];
  bool mayRepeatTooOften = ++instanceCount > limits::InstantiationRepeats &&
                           request.depth >= limits::InstantiationRepeats;
  bool isTooMany = ++genericInstanceCount_ > limits::Instances;
  bool isHuge = llvm::any_of(request.target.environment->types,
                             [&](TypeId type) { return types_[type].parts > limits::TypeParts; });
  if (!mayRepeatTooOften && !isTooMany && !isHuge) return true;

  SmallVector<const Request*> repeats;
  const Request* blamed = nullptr;
  for (const Request* step = &request; step;
       step = step->caller ? &requests_[step->caller] : nullptr) {
    if (step->target.function == request.target.function) repeats.push_back(step);
    bool isUsers = step->caller && !module_.functions[step->caller].usesCallerSite;
    if (!blamed && isUsers && step->location) blamed = step;
  }
  if (repeats.size() <= limits::InstantiationRepeats && !isTooMany && !isHuge) return true;

  const ir::Function& function = program_.functions[(blamed ? blamed : &request)->target.function];
  Diagnostic& error = diagnostics_.error(
      ErrorKind::LimitInstantiation, blamed ? blamed->location : function.location,
      isTooMany
          ? format("with this call, the program needs more than {0} instances of generic functions",
                   limits::Instances)
          : format("this call needs ever larger instances of `{0}`", function.name));
  for (const Request* step : llvm::reverse(ArrayRef(repeats).take_back(3))) {
    error.note({}, format("`{0}<{1}>` is needed", program_.functions[step->target.function].name,
                          commaList(step->target.environment->types,
                                    [&](TypeId type) { return types_.name(type); })));
  }
  error.help("pass the same type arguments on, or put the growing part behind an interface");
  return false;
}

void Instantiator::requireGlobal(ir::GlobalId id) {
  if (globals_.insert(id).second)
    module_.globals.push_back({id, require({program_.globals[id].initializer, empty_}, {})});
}

/// A drop or an override can run only on a struct that was made, so it takes its witnesses from
/// there.
void Instantiator::noteConstruction(TypeId type, const ir::Callee& constructor,
                                    const Environment& environment, Location location) {
  const ir::Nominal& nominal = *types_.nominalOf(type);
  if (nominal.kind == ir::NominalKind::Enum) return;
  if (!module_.constructed.try_emplace(type).second) {
    if (!constructor.witnesses.empty() &&
        (nominal.declaredDrop || program_.impls.contains(types_[type].nominal())))
      checkSameWitnesses(type, *targetOf(constructor, environment).environment, location);
    return;
  }
  const Environment* own = structEnvironments_[type] =
      targetOf(constructor, environment).environment;
  if (!nominal.dropAdapter) return;
  FunctionId drop =
      require(targetOf(*program_.functions[nominal.dropAdapter].forwardsTo, *own), location);
  module_.constructed[type] = drop;
}

/// The declared function that a witness comes to call. There is none for what the compiler
/// generates.
Instantiator::Target Instantiator::declaredTargetOf(const Witness& witness) {
  Target target{witness.adapter, witness.environment};
  while (program_.functions[target.function].kind == FunctionKind::Adapter &&
         program_.functions[target.function].forwardsTo)
    target = targetOf(*program_.functions[target.function].forwardsTo, *target.environment);
  return program_.functions[target.function].isNested() ? Target() : target;
}

bool Instantiator::callTheSame(const Witness& one, const Witness& other) {
  if (one.identity == other.identity) return true;
  Target first = declaredTargetOf(one);
  Target second = declaredTargetOf(other);
  auto agree = [&](const Witness& a, const Witness& b) { return callTheSame(a, b); };
  return first.function == second.function &&
         (!first.function ||
          std::ranges::equal(first.environment->witnesses, second.environment->witnesses, agree));
}

/// A value does not record how it was made, so all values of a type must meet its bounds alike.
void Instantiator::checkSameWitnesses(TypeId type, const Environment& environment,
                                      Location location) {
  const Environment& first = *structEnvironments_.lookup(type);
  for (auto [bound, earlier, later] :
       llvm::zip(first.generics->bounds, first.witnesses, environment.witnesses)) {
    if (callTheSame(earlier, later) || std::exchange(hasFailed_, true)) continue;
    Diagnostic& error = diagnostics_.error(
        ErrorKind::TypeAmbiguousCall, blameUser(location),
        format("`{0}` is made with two different functions `{1}`, and can keep only one",
               types_.name(type), bound.name));
    for (const Witness& witness : {earlier, later})
      if (Target target = declaredTargetOf(witness); target.function)
        error.note(program_.functions[target.function].location, "one is this");
    error.help("remove one of them, or give each a type of its own");
  }
}

/// A plain struct needs no constructor to exist: it may come from `stackalloc`, or from C.
void Instantiator::notePlainInstance(TypeId type, Location location) {
  if (types_.nominalOf(type)->generics->bounds.empty())
    module_.constructed.try_emplace(type);
  else
    plainInstances_.try_emplace(type, blameUser(location));
}

void Instantiator::checkPlainInstances() {
  for (auto [type, location] : plainInstances_) {
    if (module_.constructed.contains(type)) continue;
    diagnostics_
        .error(ErrorKind::TypeUnmetBound, location,
               format("the overrides of `{0}` need its bounds, and no call of its constructor "
                      "meets them",
                      types_.name(type)))
        .help("make the value with its constructor");
  }
}

/// Gives each virtual function its overrides for the structs that have reached its interface.
bool Instantiator::addOverrides() {
  for (FunctionId id : virtuals_) {
    const Instance& method = module_.functions[id];
    TypeId interface =
        types_.unborrowed(method.signature.parameters[method.virtualParameter].type.id);
    for (TypeId type : module_.implementers.lookup(interface)) {
      bool canExist =
          module_.constructed.contains(type) || types_.nominalOf(type)->generics->bounds.empty();
      if (canExist && overridden_.insert({id, type}).second) addOverride(id, type, interface);
    }
  }
  return !pending_.empty();
}

void Instantiator::addOverride(FunctionId id, TypeId type, TypeId interface) {
  Target method = requests_[id].target;
  ir::Program::ImplMatch match = *program_.findImpl(type, interface);
  FunctionId bridge = match.impl->overrides[program_.functions[method.function].position];
  if (!bridge) return;
  Environment environment{.generics = program_.functions[bridge].generics,
                          .types = match.arguments};
  for (TypeId parameter :
       llvm::drop_begin(environment.generics->parameters, match.arguments.size()))
    environment.types.push_back(types_.substitute(parameter, method.environment->substitution()));
  if (const Environment* own = structEnvironments_.lookup(type))
    environment.witnesses = own->witnesses;
  environment.witnesses.append(method.environment->witnesses);
  current_ = id;
  FunctionId override = require({bridge, intern(std::move(environment))}, match.impl->location);
  module_.functions[id].targets.emplace_back(type, override);
}

} // namespace glen::mono
