// Warns of references that are stale on every path to their use.
//
// This is a forward must-analysis. Its facts say which local's drop is sure to kill a pointer:
//
//     fleet = load();                  // `fleet` owns the ships
//     weak = fleet.filter(isWeak);     // each `&Ship` in `weak` dies with `fleet`
//     drop(fleet);                     // each `&Ship` in `weak` is dead
//     println(weak[0].hp);             // so this one is
//
// Calls are judged by their types alone. `filter` can find a `Ship` only among what its first
// argument owns, and has nowhere to move one to. Where types cannot tell, the fact is forgotten.
#include "ir/dataflow.h"
#include "ir/live_variables.h"
#include "ownership/ownership.h"
#include "ownership/reachability.h"

namespace glen::ownership {
namespace {

using ir::Instruction;
using ir::LocalId;
using ir::Op;
using ir::TypeId;

struct Fact {
  bool isAbout(LocalId id, TypeId kind) const { return holder == id && heldType == kind; }

  LocalId holder;
  /// Absent if the fact is about the pointer that `holder` is. Otherwise it is about every
  /// reference to an object of this type that can be reached through `holder`.
  TypeId heldType;
  /// The local that owns the targets, or nothing once they are dead.
  LocalId owner;
  /// They are among what the owner's object owns, and so could be moved out of it.
  bool isDeep = false;
  Location death;
};

using Facts = SmallVector<Fact, 4>;

bool intersect(Facts& into, const Facts& other) {
  size_t count = into.size();
  llvm::erase_if(into, [&](const Fact& fact) {
    return llvm::none_of(other, [&](const Fact& theirs) {
      return theirs.isAbout(fact.holder, fact.heldType) && theirs.owner == fact.owner &&
             (theirs.isDeep == fact.isDeep || !fact.owner);
    });
  });
  return into.size() != count;
}

class StaleFinder {
public:
  StaleFinder(ir::Program& program, const ir::Body& body, Reachability& reachability)
      : types_(program.types), body_(body), reachability_(reachability),
        isExposed_(ir::findExposedLocals(types_, body)),
        variables_(body, [&](LocalId id) { return mayHoldPointer(id); }) {}

  void run(Diagnostics& diagnostics) {
    auto onEntry = ir::solveForward(
        body_, Facts(), [&](ir::BlockId id, Facts& facts) { cross(id, facts, nullptr); },
        intersect);
    for (ir::BlockId id : body_.blocks.ids())
      if (mayWarnIn_.contains(id)) cross(id, onEntry[id], &diagnostics);
  }

private:
  TypeId typeOf(LocalId id) const { return body_.locals[id].type; }
  bool mayHoldPointer(LocalId id) { return !types_.traits(typeOf(id)).isImmutable; }
  bool isOwner(LocalId id) { return !types_.isCopyable(typeOf(id)); }

  /// The type of what `id` points to, or its own if it is no pointer.
  TypeId targetOf(LocalId id) const {
    return types_.canBeStale(typeOf(id)) ? types_[typeOf(id)].element() : typeOf(id);
  }

  void cross(ir::BlockId id, Facts& facts, Diagnostics* diagnostics) {
    // The oldest facts give way, which keeps a long block linear and only loses warnings.
    constexpr size_t MostFacts = 64;
    facts_ = std::move(facts);
    for (const Instruction& instruction : body_.blocks[id].instructions) {
      if (const Fact* dead = findDeadUse(instruction)) {
        mayWarnIn_.insert(id);
        if (diagnostics) warn(instruction, *dead, *diagnostics);
      }
      transfer(instruction);
      if (facts_.size() > MostFacts) facts_.erase(facts_.begin(), facts_.end() - MostFacts);
    }
    llvm::erase_if(
        facts_, [&](const Fact& fact) { return !variables_.onExit(id).test(fact.holder.index); });
    facts = std::move(facts_);
  }

  const Fact* findDeadUse(const Instruction& instruction) const {
    // A call that takes a span and something more, such as `map`, is taken to use the elements.
    bool usesHeld = instruction.op == Op::Return ||
                    (instruction.op == Op::Call && instruction.operands.size() > 1 &&
                     types_[typeOf(instruction.operand())].isSpan());
    if (instruction.op != Op::CheckLive && !usesHeld) return nullptr;
    const Fact* found = llvm::find_if(facts_, [&](const Fact& fact) {
      return fact.holder == instruction.operand() && !fact.owner && (!fact.heldType || usesHeld);
    });
    return found == facts_.end() ? nullptr : found;
  }

  /// The first use traps, so one warning is enough for each death.
  void warn(const Instruction& use, const Fact& dead, Diagnostics& diagnostics) {
    if (!reported_.insert(dead.death).second) return;
    diagnostics
        .warn(ErrorKind::StaleReference, use.location,
              dead.heldType ? format("every `{0}` that this refers to has been dropped",
                                     types_.name(dead.heldType))
                            : "what this refers to has been dropped, so its use will trap")
        .note(dead.death, "its owner is here, and is gone by then")
        .help("keep the owner in a local that lasts long enough, or give the owner itself");
  }

  void transfer(const Instruction& instruction) {
    LocalId first = instruction.operands.empty() ? LocalId() : instruction.operand();
    if (instruction.result) forget(instruction.result);
    switch (instruction.op) {
      case Op::Read: return read(instruction);
      case Op::Move: return pass(instruction.place.base, instruction.result);
      case Op::Init:
      case Op::Assign:
      case Op::Exchange: return store(instruction);
      case Op::View:
      case Op::Upcast:
      case Op::Downcast: return pass(first, instruction.result);
      case Op::Construct: return construct(instruction);
      case Op::Call: return call(instruction);
      case Op::Drop: return drop(first);
      case Op::Release: return release(first);
      case Op::Constant:
      case Op::Global:
      case Op::SizeValue:
      case Op::Compute:
      case Op::Convert:
      case Op::Take:
      case Op::RefOf:
      case Op::End:
      case Op::Retain:
      case Op::Tag:
      case Op::CheckLive:
      case Op::CheckIndex:
      case Op::CheckUnlent:
      case Op::Length:
      case Op::StackAlloc:
      case Op::StackFree:
      case Op::IsInstance:
      case Op::Retype:
      case Op::Isolate:
      case Op::Open:
      case Op::Close:
      case Op::Jump:
      case Op::Branch:
      case Op::Return:
      case Op::Unreachable: break;
    }
    if (ir::consumesOperands(instruction.op) && first) disown(first);
  }

  Facts factsAbout(LocalId id) const {
    return llvm::filter_to_vector<4>(facts_, [&](const Fact& fact) { return fact.holder == id; });
  }

  /// Gives `holder` a fact about pointers to `target`, which it is or holds.
  void learn(LocalId holder, TypeId target, Fact fact) {
    bool isThePointer = types_.canBeStale(typeOf(holder)) && targetOf(holder) == target;
    if (!isThePointer && !reachability_.of(typeOf(holder), target).refers) return;
    fact.heldType = isThePointer ? TypeId() : target;
    add(holder, fact);
  }

  /// A local that a `ref` is taken of may change unseen.
  void add(LocalId holder, Fact fact) {
    fact.holder = holder;
    if (!isExposed_[holder] && !(fact.owner && isExposed_[fact.owner])) facts_.push_back(fact);
  }

  void forget(LocalId holder) {
    llvm::erase_if(facts_, [&](const Fact& fact) { return fact.holder == holder; });
  }

  void disown(LocalId owner) {
    llvm::erase_if(facts_, [&](const Fact& fact) { return fact.owner == owner; });
  }

  /// The value of `from` goes to `to` whole.
  void pass(LocalId from, LocalId to) {
    for (const Fact& fact : factsAbout(from)) add(to, fact);
    if (isExposed_[to]) return disown(from);
    for (Fact& fact : facts_)
      if (fact.owner == from) fact.owner = to;
  }

  void read(const Instruction& instruction) {
    LocalId base = instruction.place.base;
    LocalId result = instruction.result;
    if (!mayHoldPointer(result)) return;
    bool isWhole = instruction.place.isLocal();
    bool borrowsObject = types_.isObject(types_.typeOf(instruction.place, body_));
    for (Fact fact : factsAbout(base)) {
      fact.isDeep |= !isWhole;
      if (fact.heldType)
        learn(result, fact.heldType, fact);
      else if (isWhole || borrowsObject)
        add(result, fact);
    }
    if (borrowsObject && isOwner(base)) add(result, {.owner = base, .isDeep = !isWhole});
  }

  void store(const Instruction& instruction) {
    LocalId value = instruction.operand();
    LocalId base = instruction.place.base;
    if (!mayHoldPointer(value)) return;
    if (!instruction.place.isLocal()) {
      disown(value);
      forgetHeld(
          [&](const Fact& fact) { return reachability_.of(typeOf(value), fact.heldType).any(); });
      // What was in the place is now elsewhere.
      if (isOwner(value))
        llvm::erase_if(facts_, [](const Fact& fact) { return fact.isDeep && fact.owner; });
      return;
    }
    if (instruction.result) pass(base, instruction.result);
    forget(base);
    disown(base);
    pass(value, base);
  }

  void forgetHeld(llvm::function_ref<bool(const Fact&)> isForgotten) {
    llvm::erase_if(facts_, [&](const Fact& fact) { return fact.heldType && isForgotten(fact); });
  }

  /// The fact that holds of every `object` which `id` leads to, if there is one.
  std::optional<Fact> sourceOf(LocalId id, TypeId object) {
    Reach reach = reachability_.of(targetOf(id), object);
    if (reach.owns && reach.refers) return std::nullopt;
    for (Fact fact : factsAbout(id)) {
      if (fact.heldType != (reach.owns ? TypeId() : object)) continue;
      bool isTheObject = typeOf(id) == types_.borrow(object) && !ownsItsOwnKind(object);
      fact.isDeep |= reach.owns && !isTheObject;
      return fact;
    }
    return std::nullopt;
  }

  bool ownsItsOwnKind(TypeId object) {
    return llvm::any_of(types_.parts(object),
                        [&](TypeId part) { return reachability_.of(part, object).any(); });
  }

  /// The fact that holds of every `object` which any of `operands` leads to, if there is one.
  std::optional<Fact> commonSourceOf(ArrayRef<LocalId> operands, TypeId object) {
    std::optional<Fact> common;
    for (LocalId operand : operands) {
      if (!reachability_.of(typeOf(operand), object).any()) continue;
      std::optional<Fact> source = sourceOf(operand, object);
      if (!source || (common && common->owner != source->owner)) return std::nullopt;
      source->isDeep |= common && common->isDeep;
      common = source;
    }
    return common;
  }

  /// The objects that references which are written in `type` point to.
  SmallVector<TypeId, 2> referredBy(TypeId type) const {
    SmallVector<TypeId, 2> objects;
    types_.mentions(type, [&](TypeId inner) {
      if (types_.isReference(inner)) objects.push_back(types_[inner].element());
      return false;
    });
    return objects;
  }

  void deriveResult(const Instruction& instruction) {
    for (TypeId object : referredBy(typeOf(instruction.result))) {
      if (reachability_.of(typeOf(instruction.result), object).owns) continue;
      if (std::optional<Fact> source = commonSourceOf(instruction.operands, object))
        learn(instruction.result, object, *source);
    }
  }

  void construct(const Instruction& instruction) {
    deriveResult(instruction);
    for (Fact& fact : facts_) {
      if (!llvm::is_contained(instruction.operands, fact.owner)) continue;
      fact.owner = instruction.result;
      fact.isDeep = true;
    }
  }

  TypeId objectOf(const Fact& fact) const {
    return fact.heldType ? fact.heldType : targetOf(fact.holder);
  }

  /// Whether the callee could give an `object` a new owner, or store a reference to another one.
  bool mayRehome(const Instruction& call, TypeId object, LocalId owner) {
    if (reachability_.of(typeOf(call.result), object).owns) return true;
    return llvm::any_of(call.operands, [&](LocalId operand) {
      Reach reach = reachability_.of(typeOf(operand), object);
      if (operand == owner) return reach.refers;
      std::optional<Fact> source = reach.any() ? sourceOf(operand, object) : std::nullopt;
      return reach.any() && (!source || source->owner != owner);
    });
  }

  void call(const Instruction& instruction) {
    if (facts_.empty()) return;
    Facts kept;
    for (Fact fact : facts_) {
      bool isGivenAway = llvm::is_contained(instruction.operands, fact.owner);
      bool couldChange = isGivenAway || fact.heldType || (fact.isDeep && fact.owner);
      // Only an object can be moved. The elements that a view shows go with their array.
      bool isUnknown = couldChange && (!types_.isObject(objectOf(fact)) ||
                                       mayRehome(instruction, objectOf(fact), fact.owner));
      if (!isUnknown) kept.push_back(fact);
    }
    facts_ = std::move(kept);
    deriveResult(instruction);
    for (LocalId operand : instruction.operands) kill(operand);
  }

  /// A declared drop may hand what its object owns to something that it refers to.
  void drop(LocalId owner) {
    llvm::erase_if(facts_, [&](const Fact& fact) {
      return fact.owner == owner && fact.isDeep &&
             reachability_.of(typeOf(owner), objectOf(fact)).refers;
    });
    kill(owner);
  }

  void release(LocalId owner) {
    llvm::erase_if(facts_, [&](const Fact& fact) { return fact.owner == owner && fact.isDeep; });
    kill(owner);
  }

  void kill(LocalId owner) {
    for (Fact& fact : facts_) {
      if (fact.owner != owner) continue;
      fact.owner = {};
      fact.death = body_.locals[owner].location;
    }
  }

  ir::Types& types_;
  const ir::Body& body_;
  Reachability& reachability_;
  IdVector<LocalId, bool> isExposed_;
  ir::LiveVariables variables_;
  Facts facts_;
  /// The blocks in which some pass has seen a dead use. The last one may not.
  DenseSet<ir::BlockId> mayWarnIn_;
  DenseSet<Location> reported_;
};

} // namespace

void warnOfStaleReferences(ir::Program& program, const ir::Function& function,
                           Reachability& reachability, Diagnostics& diagnostics) {
  const ir::Body& body = *function.body;
  auto isObject = [&](const ir::Local& local) { return program.types.isObject(local.type); };
  if (llvm::any_of(body.locals, isObject))
    StaleFinder(program, body, reachability).run(diagnostics);
}

} // namespace glen::ownership
