// What points into an opened isolate lasts no longer than the opening. So none of it is live at a
// `Close`, and no variable among it is live at the `Open`.
//
// A pointer in `any'` does not show its region, and neither does one in a view's unannotated field
// or in a type parameter. Those are followed from what is known to point in.
#include "ir/live_variables.h"
#include "regions/function_checker.h"

namespace glen::regions {

using ir::Instruction;
using ir::LocalId;
using ir::Op;

class OpeningChecker {
public:
  explicit OpeningChecker(FunctionChecker& checker)
      : checker_(checker), solver_(checker.solver_), types_(checker.types_), body_(checker.body_) {
    findWhatCallersChoose();
    for (LocalId id : body_.locals.ids()) {
      for (Region region : regionsOf(id)) localsIn_[solver_.find(region)].set(id.index);
      if (hidesPointers(id)) hiding_.set(id.index);
    }
  }

  void run() {
    ir::LocalSet followed;
    for (const FunctionChecker::Opening& opening : checker_.openings_) {
      LocalId opened = opening.instruction->result;
      Inside& inside = insides_[opened];
      inside.opening = opening;
      inside.locals = localsIn_.lookup(solver_.find(opening.region));
      inside.locals.set(opened.index);
      if (!hiding_.empty()) followHiddenPointers(inside);
      followed |= inside.locals;
    }
    ir::LiveVariables liveness(body_, [&](LocalId id) { return followed.test(id.index); });
    for (ir::BlockId block : body_.blocks.ids()) {
      ir::LocalSet live = liveness.onExit(block);
      for (const Instruction& instruction : llvm::reverse(body_.blocks[block].instructions)) {
        if (instruction.op == Op::Open || instruction.op == Op::Close) checkEdge(instruction, live);
        if (instruction.place.isLocal()) checkBreach(instruction, live);
        liveness.stepBack(instruction, live);
      }
    }
  }

private:
  /// An opening, with the locals that may point into it.
  struct Inside {
    FunctionChecker::Opening opening;
    ir::LocalSet locals;
    /// For those that came to do so unseen, where.
    DenseMap<LocalId, Location> reachedAt;
    bool isReported = false;
  };

  Regions regionsOf(LocalId id) const {
    Regions regions = checker_.locals_[id].slots;
    if (Region home = checker_.locals_[id].home) regions.push_back(home);
    return regions;
  }

  /// A bound, an override or a downcast knows what a `T` is, and whether a region is `any'`.
  void findWhatCallersChoose() {
    const ir::Generics& generics = *checker_.root_.generics;
    auto isLocal = [&](ir::TypeId parameter) { return types_.promises(parameter).isLocal; };
    canFillTypeParameters_ = !generics.bounds.empty() || llvm::any_of(generics.parameters, isLocal);
    auto addRegions = [&](ArrayRef<Region> slots) {
      for (Region slot : slots) {
        const NamedRegion* name = solver_.nameOf(slot);
        if (name ? name->role == NamedRegion::Role::Declared &&
                       name->permission != ir::Permission::Writable
                 : solver_.isInterface(slot))
          mayBeAny_.insert(solver_.find(slot));
      }
    };
    for (LocalId id : body_.locals.ids()) {
      ir::TypeId type = checker_.typeOf(id);
      if (!checker_.hasOpenInterface(type)) continue;
      canFillTypeParameters_ = true;
      // A local of unreachable code has no slots.
      ArrayRef<Region> slots = checker_.locals_[id].slots;
      addRegions(types_.isReference(type) && !slots.empty() ? slots.drop_front() : slots);
    }
    for (const ir::Block& block : body_.blocks)
      for (const Instruction& call : block.instructions)
        if (call.op == Op::Call && checker_.mayRunBound(call))
          addRegions(checker_.locals_[call.result].slots);
  }

  /// Whether a declared type may have a view that none of its type arguments shows.
  bool hasOwnView(ir::TypeId type) {
    const ir::Nominal& nominal = *types_.nominalOf(type);
    if (nominal.kind != ir::NominalKind::Enum) return true;
    return llvm::any_of(types_.parts(nominal.self), [&](ir::TypeId field) {
      return types_.isView(field) && !types_.is(field, ir::TypeKind::Parameter);
    });
  }

  bool hidesPointers(LocalId id) {
    ir::TypeId type = checker_.typeOf(id);
    auto isViewStruct = [&](ir::TypeId part) {
      return types_.isView(part) && types_.nominalOf(part) && hasOwnView(part);
    };
    for (auto [slot, kind] : llvm::zip(checker_.locals_[id].slots, checker_.shapes_.slotsOf(type)))
      if (kind != SlotKind::AlwaysAny && mayBeAny_.contains(solver_.find(slot))) return true;
    return types_.mentions(type, isViewStruct) || checker_.reach_.hasFieldInAny(type) ||
           (canFillTypeParameters_ && checker_.mayHoldUnseenPointer(type));
  }

  void followHiddenPointers(Inside& inside) {
    for (size_t known = 0; known != inside.reachedAt.size() + 1;) {
      known = inside.reachedAt.size() + 1;
      for (const ir::Block& block : body_.blocks)
        for (const Instruction& instruction : block.instructions) follow(instruction, inside);
    }
  }

  void follow(const Instruction& instruction, Inside& inside) {
    auto pointsIn = [&](LocalId id) { return id && inside.locals.test(id.index); };
    // A callee can point to what it makes, as to what it is given.
    bool makesInside = instruction.op == Op::Call && pointsIn(instruction.result) &&
                       checker_.shapes_.ownsData(checker_.typeOf(instruction.result));
    bool isGiven = makesInside || llvm::any_of(instruction.operands, pointsIn);
    if (instruction.result && (isGiven || pointsIn(instruction.place.base)))
      reach(instruction.result, instruction, inside);
    if (!isGiven) return;
    LocalId holder = instruction.place.base;
    if (holder && !types_.isIndirect(instruction.place, body_))
      reach(holder, instruction, inside);
    else if (holder && hiding_.test(holder.index))
      reachRegion(checker_.placeOf(instruction.place).shape.home, instruction, inside);
    // A bound can keep a view of immutable elements only in a view that it is given by `ref`.
    auto canBeKept = [&](LocalId id) {
      return pointsIn(id) && hiding_.test(id.index) &&
             !checker_.shapes_.isWidening(checker_.typeOf(id));
    };
    for (Region written : checker_.writesOfCalls_.lookup(&instruction)) {
      bool isKeptByBound =
          solver_.find(written) == solver_.find(checker_.named(word::TypeParametersRegion)) &&
          (checker_.hasBoundTakingAny(*checker_.root_.generics) ||
           llvm::any_of(instruction.operands, canBeKept));
      if (isKeptByBound ||
          localsIn_.lookup(solver_.find(written)).intersects(hidingAmong(instruction.operands)))
        reachRegion(written, instruction, inside);
    }
  }

  ir::LocalSet hidingAmong(ArrayRef<LocalId> locals) const {
    ir::LocalSet found;
    for (LocalId id : locals)
      if (hiding_.test(id.index)) found.set(id.index);
    return found;
  }

  void reach(LocalId id, const Instruction& by, Inside& inside) {
    if (hiding_.test(id.index) && inside.locals.test_and_set(id.index))
      inside.reachedAt[id] = by.location;
  }

  /// `by` may leave a pointer anywhere in `region`.
  void reachRegion(Region region, const Instruction& by, Inside& inside) {
    if (solver_.find(region) == solver_.find(inside.opening.region)) return;
    if (solver_.nameOf(region) || solver_.isInterface(region))
      return report(inside, by.location, "this could keep a pointer into the opened isolate");
    for (unsigned index : localsIn_.lookup(solver_.find(region))) reach(LocalId(index), by, inside);
  }

  void checkEdge(const Instruction& edge, const ir::LocalSet& liveAfter) {
    bool isStart = edge.op == Op::Open;
    Inside& inside = insides_.find(isStart ? edge.result : edge.operand())->second;
    // A variable says more than the temporary that borrows it.
    LocalId culprit;
    for (unsigned index : liveAfter& inside.locals)
      if (body_.locals[LocalId(index)].name || (!culprit && !isStart)) culprit = LocalId(index);
    if (!culprit || (isStart && inside.reachedAt.contains(culprit))) return;
    Symbol name = body_.locals[culprit].name;
    report(
        inside, whereLinked(culprit, inside),
        format(
            isStart
                ? "{0} is older than the opening, so it cannot go into the isolate or point there"
                : "{0} would still point into the isolate, or be a part of it, after the opening",
            name ? format("`{0}`", name) : "this"),
        isStart ? "make it after the isolate is opened, as in `list.rw.add(Ship(..))`, or make it "
                  "as an isolate, `'Ship(..)`, which can go in at any time"
                : HelpForEscape);
  }

  Location whereLinked(LocalId id, const Inside& inside) {
    if (Location location = inside.reachedAt.lookup(id)) return location;
    for (Region region : regionsOf(id))
      if (Location location = solver_.whereJoined(region, inside.opening.region)) return location;
    return body_.locals[id].location;
  }

  static constexpr const char* HelpForEscape =
      "take out copies or indices, and put in only new objects or other isolates; an opening that "
      "has a name, as in `opened = ship.rw;`, lasts to the end of its block";

  void report(Inside& inside, Location location, std::string message,
              const char* help = HelpForEscape) {
    if (std::exchange(inside.isReported, true)) return;
    checker_.diagnostics_.error(ErrorKind::RegionOpened, location, std::move(message))
        .note(inside.opening.instruction->location, "it is opened here")
        .help(help);
  }

  /// An opening is live until its `Close`. Where a local owns the isolate, a breach need not wait
  /// for its trap.
  void checkBreach(const Instruction& use, const ir::LocalSet& liveAfter) {
    const ir::Local& isolate = body_.locals[use.place.base];
    if (!types_.is(isolate.type, ir::TypeKind::Isolate) ||
        !llvm::is_contained({Op::Open, Op::Move, Op::Assign, Op::Exchange}, use.op))
      return;
    auto reads = [](const Instruction& opening) {
      return opening.op == Op::Open && opening.detail.permission() == ir::Permission::Immutable;
    };
    for (unsigned index : liveAfter) {
      auto inside = insides_.find(LocalId(index));
      if (inside == insides_.end()) continue;
      const Instruction& opening = *inside->second.opening.instruction;
      if (&opening == &use || opening.place.base != use.place.base ||
          (reads(opening) && reads(use)))
        continue;
      checker_.diagnostics_
          .error(ErrorKind::RegionOpened, use.location,
                 format("`{0}` is open, so it cannot be {1}", isolate.name,
                        use.op == Op::Open ? "opened again like this" : "moved or replaced"))
          .note(opening.location, reads(opening) ? "it is opened here, for reading"
                                                 : "it is opened here, for writing")
          .help("use that opening, or end it first with a statement or a `block { }` of its own");
      return;
    }
  }

  FunctionChecker& checker_;
  Solver& solver_;
  ir::Types& types_;
  const ir::Body& body_;
  /// Whether something here can put a pointer in a `T`.
  bool canFillTypeParameters_ = false;
  /// `any'`, and the regions that a caller may choose to be that.
  DenseSet<Region> mayBeAny_{Solver::any()};
  DenseMap<Region, ir::LocalSet> localsIn_;
  /// The locals that can hold a pointer which no slot shows.
  ir::LocalSet hiding_;
  /// By the result of each `Open`.
  DenseMap<LocalId, Inside> insides_;
};

void FunctionChecker::checkOpenings() { OpeningChecker(*this).run(); }

} // namespace glen::regions
