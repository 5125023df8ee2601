// Infers and checks the regions of one function. Its parts are defined in the files named below.
#pragma once

#include "regions/inference.h"
#include "regions/reach.h"
#include "regions/regions.h"
#include "regions/shapes.h"
#include <deque>

namespace glen::regions {

/// A call of a bound, in a function whose regions are inferred. What meets the bound is checked
/// where that is known.
struct BoundCall {
  bool operator==(const BoundCall&) const = default;

  ir::BoundId bound;
  /// The arguments, and then the result.
  SmallVector<Shape, 3> shapes;
};

/// What a nested function, or one whose regions are inferred, asks of the regions that it is called
/// with. It takes the place of the annotations that such a function does not have.
struct Summary {
  struct Variable {
    /// `any'`, `Solver::own()` or a region of the enclosing function, if it must be that one.
    Symbol name;
    std::optional<Write> write;
    bool isUndecided = false;
  };

  /// Here a `Region` is a position in `variables`.
  IdVector<Region, Variable> variables;
  std::vector<Shape> parameters;
  Shape result;
  /// The first of each pair must be frozen, or else not overlap the second.
  std::vector<std::pair<Region, Region>> separations;
  std::vector<BoundCall> boundCalls;
  /// Where it calls a bound that is not pure, if it does.
  Location impureBoundCall;
  /// Whether it may run an impure bound by way of an object that keeps it.
  bool runsKeptBound = false;
  /// Its errors are reported inside it, as those of a parallel body are.
  bool reportsInside = false;
};

class ProgramChecker {
public:
  ProgramChecker(ir::Program& program, Diagnostics& diagnostics, bool spellsOut)
      : program(program), diagnostics(diagnostics), shapes(program), reach(program),
        inference(program, shapes), spellsOut(spellsOut), table(program.functions.size()),
        summaries_(program.functions.size()) {}

  /// Checks the functions that have summaries.
  void summarizeAll();
  /// Null if the function has errors, or is in a cycle that has not come round to it yet.
  const Summary* summaryOf(ir::FunctionId id) const {
    return summaries_[id] ? &*summaries_[id] : nullptr;
  }
  /// Gives a copy that lasts.
  const Write* keep(const Write& write) { return &writes_.emplace_back(write); }
  bool isSendable(ir::TypeId type);

  ir::Program& program;
  Diagnostics& diagnostics;
  Shapes shapes;
  Reach reach;
  Inference inference;
  bool spellsOut;
  RegionTable table;

private:
  IdVector<ir::FunctionId, std::optional<Summary>> summaries_;
  std::deque<Write> writes_;
  DenseMap<ir::TypeId, bool> sendable_;
};

/// Reports a pure override that passes off what it is given as its interface's type argument.
void checkObjectStaysApart(ProgramChecker& whole, ir::FunctionId id);

class FunctionChecker {
public:
  FunctionChecker(ProgramChecker& whole, ir::FunctionId id);

  // function_checker.cpp
  void run();
  // summary.cpp
  Summary summarize();
  // overrides.cpp
  bool runWithObjectApart(const ir::Overridden& overridden);

private:
  /// A place: its type, the region that it lies in, and the slots of its value.
  struct PlaceShape {
    ir::TypeId type;
    Shape shape;
  };

  /// One of a callee's regions, as a call sees it.
  struct CalleeRegion {
    Symbol name;
    ir::Permission permission = ir::Permission::ReadOnly;
    Region variable;
    /// It may stand for several of the caller's regions, which are then its `sources`.
    bool merges = false;
    Regions sources;
    /// What an inferred callee does to it.
    const Write* write = nullptr;
  };

  /// What is known of a call while it is checked.
  struct CallState {
    const ir::Instruction* instruction = nullptr;
    const ir::Callee* callee = nullptr;
    const ir::Signature* signature = nullptr;
    const ir::Generics* generics = nullptr;
    Symbol name;
    SmallVector<CalleeRegion, 2> regions;
    /// The callee's default region, and the one of its unannotated references.
    Region home;
    Region ambient;
    SmallVector<Regions, 2> typeArguments;
    /// As in a `Frame`.
    bool movesGenericViews = true;
    /// Set if the callee's regions are inferred, with what each of its variables is here.
    const Summary* summary = nullptr;
    IdVector<Region, Region> variables;
    SmallVector<Shape, 4> parameters;
    /// What the callee may write, and what it can reach from there.
    Regions written;
    Regions reached;
  };

  /// An isolate that this function opens, with the region that its contents are in meanwhile.
  struct Opening {
    const ir::Instruction* instruction;
    Region region;
  };

  /// A rule that can be judged only when inference has finished with its block.
  struct Obligation {
    enum class Kind : uint8_t { Separate, Isolated, NotAny };

    Kind kind;
    Location location;
    Symbol name;
    Region region;
    Regions others;
    /// For `Isolated`: the `Isolate` instruction.
    const ir::Instruction* instruction = nullptr;
  };

  // function_checker.cpp
  void declareRegions();
  void declareSignature();
  void checkBody();
  bool isDefaultMentioned(const ir::Function& function) {
    return regions::isDefaultMentioned(function, shapes_, types_);
  }
  /// Whether the regions of this function's own signature are variables.
  bool hasSummary() const { return whole_.inference.summarizes(id_); }
  Region named(Symbol name);
  Shape declaredShape(const ir::AnnotatedType& type);
  void leaveToCaller(Shape& shape, ir::TypeId type, Location location);
  bool isTakenByRef(ir::LocalId id) const;
  void widen(Shape& shape, ir::TypeId type, Location location);
  void checkBlock(ir::PureBlockId id, ArrayRef<const ir::Instruction*> instructions);
  void finishBlock(size_t firstObligation);
  void judge(const Obligation& obligation);
  bool mayFreeSharedData();
  void recordFrozen(ir::PureBlockId id);
  void spellOut();

  // instructions.cpp
  void visit(const ir::Instruction& instruction);
  Shape freshShape(ir::TypeId type);
  Shape uniformShape(ir::TypeId type, Region region);
  Region created(Location location);
  Region homeOf(ir::LocalId id);
  PlaceShape placeOf(const ir::Place& place);
  PlaceShape project(PlaceShape place, const ir::Projection& projection);
  Regions borrowed(const PlaceShape& place);
  void flow(const Shape& from, const Shape& to, ir::TypeId type, Location location);
  bool mayRelabelThrough(ir::TypeId pointer);
  void annotate(ir::TypeId type, const ir::RegionAnnotation& regions, const Shape& shape,
                Location location);
  void visitInit(const ir::Instruction& instruction);
  void findBranchesInAny(ArrayRef<const ir::Instruction*> instructions);
  void visitStore(const ir::Instruction& instruction);
  void visitDrop(const ir::Instruction& instruction);
  void visitConstruct(const ir::Instruction& instruction);
  void checkPromises(ir::TypeId type, const Shape& shape, Location location);
  void visitView(const ir::Instruction& instruction);
  void visitCast(const ir::Instruction& instruction);
  bool keepsNothing(ir::TypeId callable);
  void checkHideable(ir::TypeId type, Location location);
  void checkHidesNoIsolate(ir::TypeId type, Location location);
  bool mentionsLocal(ir::TypeId type) const;
  ir::TypeId typeOf(ir::LocalId id) const { return body_.locals[id].type; }

  // calls.cpp
  void noteWrites(const ir::Instruction& call, Regions written, ArrayRef<Region> reached);
  void visitCall(const ir::Instruction& instruction);
  void visitBoundCall(const ir::Instruction& instruction);
  CallState beginCall(const ir::Instruction& instruction);
  CalleeRegion* findRegion(CallState& call, Region variable);
  Shape shapeIn(CallState& call, const ir::AnnotatedType& type, Region ambient, Region views);
  Shape shapeIn(CallState& call, ir::TypeId type, const Shape& summarized);
  void addSummarizedRegions(CallState& call);
  void passArguments(CallState& call, const Shape& result);
  void checkPureArgument(CallState& call, ir::LocalId argument);
  bool mayWriteThrough(CallState& call, const Shape& parameter);
  void limitMerging(CallState& call, const Shape& parameter, const Shape& result);
  void keepRegionsOfInterfaceWhole(CallState& call, ir::TypeId type, const Shape& parameter);
  void demandWrites(CallState& call);
  void requireSeparation(CallState& call, const CalleeRegion& frozen);
  bool areDistinctOwners(CallState& call, Region frozen);
  ir::LocalId ownerBehind(ir::LocalId value, const ir::Instruction& use);
  void checkSendable(ir::TypeId parameter, ir::TypeId argument, ArrayRef<Region> slots,
                     Location location);
  size_t passedCount(const CallState& call);
  void passArgument(CallState& call, ir::LocalId argument, const Shape& parameter);
  void checkTypeArguments(CallState& call);
  bool mayDropResult(const ir::Bound& bound, ir::TypeId parameter);
  void mergeSources(CallState& call, Region variable);
  void keepLocal(ir::TypeId argument, ArrayRef<Region> slots, Region home, Location location);
  void checkImplsOfBounds(const ir::Generics& generics, ArrayRef<ir::TypeId> arguments, Region home,
                          Location location);
  bool hasLocalPointers(const CallState& call, size_t position) const;
  void checkWritesThroughLocal(CallState& call, size_t position);
  void checkLocalArgument(CallState& call, size_t position);

  // hidden_code.cpp
  bool mayRunBound(const ir::Instruction& call) const;
  bool mayGetForeignView(const ir::Instruction& call);
  bool canRelabelViews(const ir::Function& function);
  Regions regionsShownBy(const CallState& call, ir::TypeId element);
  void widenGenericViews(const CallState& call, Shape& result);
  void keepRegionsFromAny(CallState& call);

  // overrides.cpp
  Region regionOfObject();
  Region regionOfLocalParameters();
  Region regionOfBound(ir::BoundId bound);
  bool mayRelabelViewsOfInterface();
  void checkResultCanBeDropped();
  void widenGenericViewsOfOverride(size_t index);

  // witnesses.cpp
  void checkWitnesses(CallState& call);
  void checkStoredWitnesses(CallState& call, ir::NominalId type);
  void checkImpureWitness(CallState& call, const ir::Bound& bound, ir::FunctionId witness);
  void applyWitness(CallState& call, const ir::Bound& bound, ir::FunctionId witness,
                    ArrayRef<Shape> shapes);
  void keepStoredRegionsWhole(CallState& call, ArrayRef<Shape> arguments, ArrayRef<Region> written);
  void recordBoundCall(BoundCall call, Location location);
  void checkPureWitness(CallState& call, const ir::Bound& bound, ir::FunctionId witness);
  void callImpureBound(Location location, Location inner);
  void reportImpureBound(Location location, Location inner);

  // isolates.cpp
  void visitIsolate(const ir::Instruction& instruction);
  bool hasOpenInterface(ir::TypeId type);
  bool mayKeepAnyPointer(const ir::Function& function);
  bool hasBoundTakingAny(const ir::Generics& generics);
  bool isIsolatedInSignature(ir::TypeId parameter, const ir::Function& function) const;
  bool mayHoldUnseenPointer(ir::TypeId type) const;
  bool checkIsolatedArguments(CallState& call, size_t errorsBefore);
  void checkContentsAreKnown(ir::TypeId isolate, Location location);
  void judgeIsolation(const ir::Instruction& instruction);
  Shape contentsOf(ir::TypeId isolate, ArrayRef<Region> slots, Region inside, Location location);
  bool staysInside(ir::TypeId type, ArrayRef<Region> slots);
  void visitOpen(const ir::Instruction& instruction);

  // openings.cpp
  friend class OpeningChecker;
  void checkOpenings();

  // summary.cpp
  Regions signatureRegions();
  void mergeInternalRegions();
  Region regionFor(const Summary::Variable& variable);
  Shape applySummary(ir::FunctionId id, ArrayRef<Shape> arguments, Location location,
                     Regions& written);

  ProgramChecker& whole_;
  ir::Program& program_;
  ir::Types& types_;
  Shapes& shapes_;
  Reach& reach_;
  Diagnostics& diagnostics_;
  ir::FunctionId id_;
  const ir::Function& function_;
  /// The function whose regions are in scope: this one, or the one that it is nested in.
  const ir::Function& root_;
  /// Whether that function's regions are inferred.
  bool infers_;
  const ir::Body& body_;
  Solver solver_;

  llvm::SmallDenseMap<Symbol, Region> regions_;
  Region default_;
  /// Where an unannotated reference in the signature points.
  Region ambient_;
  IdVector<ir::LocalId, Shape> locals_;
  Shape result_;
  /// The temporaries that hold a value in a region of its own.
  DenseSet<ir::LocalId> freshResults_;
  /// The temporaries whose value is on its way to a variable in `any'`.
  DenseSet<ir::LocalId> branchesInAny_;
  /// Known from the start, since a call before an opening may give what goes into it.
  bool opensIsolates_ = false;
  std::vector<Opening> openings_;
  /// The regions that each call may write, from the first opening on.
  DenseMap<const ir::Instruction*, Regions> writesOfCalls_;
  /// The latest instruction that may have moved an owner.
  const ir::Instruction* lastWrite_ = nullptr;
  std::vector<BoundCall> boundCalls_;
  DenseSet<ir::TypeId> unsendable_;
  std::vector<Obligation> obligations_;
  std::vector<std::pair<Region, Region>> separations_;
  Location impureBoundCall_;
  bool runsKeptBound_ = false;
  bool callsParallelBody_ = false;
  /// Some read-only view may show a string of its own, although its region is not `any'`.
  bool hasForeignViews_ = false;
  /// Unset in a second check of a function, under other regions than its own.
  bool recordsFacts_ = true;
};

} // namespace glen::regions
