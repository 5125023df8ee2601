// Infers and checks the regions of one function. Its parts are defined in the files named below.
#pragma once

#include "regions/reach.h"
#include "regions/regions.h"
#include "regions/shapes.h"
#include <map>

namespace glen::regions {

/// What a lambda, adapter or derived function asks of the regions that it is called with.
/// It takes the place of the annotations that such a function does not have.
struct Summary {
  struct Variable {
    /// A region of the enclosing function, if it must be that one.
    Symbol name;
    std::optional<Write> write;
  };

  /// Here a `Region` is a position in `variables`.
  IdVector<Region, Variable> variables;
  std::vector<Shape> parameters;
  Shape result;
  /// The first of each pair must be frozen, or else not overlap the second.
  std::vector<std::pair<Region, Region>> separations;
  /// Where it calls a bound that is not pure, if it does.
  Location impureBoundCall;
  /// Its errors are reported inside it, as those of a parallel body are.
  bool reportsInside = false;
};

class ProgramChecker {
public:
  ProgramChecker(ir::Program& program, Diagnostics& diagnostics, bool spellsOut)
      : program(program), diagnostics(diagnostics), shapes(program), reach(program),
        spellsOut(spellsOut), table(program.functions.size()) {}

  /// Checks a nested function, unless it has been. Null if it has no summary yet.
  const Summary* summaryOf(ir::FunctionId id);

  ir::Program& program;
  Diagnostics& diagnostics;
  Shapes shapes;
  Reach reach;
  bool spellsOut;
  RegionTable table;

private:
  enum class Progress : uint8_t { Started, ReachedAgain, Finished };

  const Summary* latestSummaryOf(ir::FunctionId id) const;
  const Summary* summarizeInPass(ir::FunctionId id);

  std::map<ir::FunctionId, Summary> summaries_;
  DenseSet<ir::FunctionId> settled_;
  /// The functions that the current pass has reached.
  DenseMap<ir::FunctionId, Progress> inPass_;
  /// The pass has relied on a summary that then changed.
  bool isUnsettled_ = false;
};

class FunctionChecker {
public:
  FunctionChecker(ProgramChecker& whole, ir::FunctionId id);

  // function_checker.cpp
  void run();
  // summary.cpp
  Summary summarize();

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
    /// It is given a view of a string or shared array that an owner of this function may keep
    /// alive.
    bool showsSharedData = false;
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
    /// What the callee may write, and what it can reach from there.
    Regions written;
    Regions reached;
  };

  /// A rule that can be judged only when inference has finished with its block.
  struct Obligation {
    enum class Kind : uint8_t { Separate, Isolated, NotOpened };

    Kind kind;
    Location location;
    Symbol name;
    Region region;
    Regions others;
  };

  // function_checker.cpp
  void declareRegions();
  void declareSignature();
  bool isDefaultMentioned(const ir::Function& function);
  Region named(Symbol name);
  Shape declaredShape(const ir::AnnotatedType& type);
  void checkBlock(ir::PureBlockId id, ArrayRef<const ir::Instruction*> instructions);
  void finishBlock(size_t firstObligation);
  void judge(const Obligation& obligation);
  bool mayFreeSharedData(const ir::Function& function);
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
  void annotate(ir::TypeId type, const ir::RegionAnnotation& regions, const Shape& shape,
                Location location);
  void visitInit(const ir::Instruction& instruction);
  void visitStore(const ir::Instruction& instruction);
  void visitDrop(const ir::Instruction& instruction);
  void visitConstruct(const ir::Instruction& instruction);
  void visitView(const ir::Instruction& instruction);
  void visitCast(const ir::Instruction& instruction);
  void checkHideable(ir::TypeId type, Location location);
  void checkHidesNoIsolate(ir::TypeId type, Location location);
  bool isOpaque(ir::TypeId type) const;
  bool mentionsLocal(ir::TypeId type) const;
  ir::TypeId typeOf(ir::LocalId id) const { return body_.locals[id].type; }

  // calls.cpp
  void visitCall(const ir::Instruction& instruction);
  CallState beginCall(const ir::Instruction& instruction);
  CalleeRegion* findRegion(CallState& call, Region variable);
  Shape shapeIn(CallState& call, const ir::AnnotatedType& type, Region ambient, Region views);
  void passArguments(CallState& call);
  size_t passedCount(const CallState& call);
  void passArgument(CallState& call, ir::LocalId argument, const Shape& parameter);
  void checkTypeArguments(CallState& call);
  bool mayDropResult(const ir::Bound& bound, ir::TypeId parameter);
  void mergeSources(CallState& call, Region variable);
  void checkLocalArgument(CallState& call, size_t position);

  // witnesses.cpp
  void checkWitnesses(CallState& call);
  void checkStoredWitnesses(CallState& call, ir::NominalId type);
  void checkImpureWitness(CallState& call, const ir::Bound& bound, ir::FunctionId witness);
  void checkPureWitness(CallState& call, const ir::Bound& bound, ir::FunctionId witness);
  void callImpureBound(Location location, Location inner);
  void reportImpureBound(Location location, Location inner);

  // isolates.cpp
  void visitIsolate(const ir::Instruction& instruction);
  bool mayKeepAnyPointer(const ir::Function& function);
  bool hasBoundTakingAny(const ir::Generics& generics);
  bool isIsolatedInSignature(ir::TypeId parameter, const ir::Function& function) const;
  bool mayHoldUnseenPointer(ir::TypeId type) const;
  void checkIsolatedArgument(CallState& call, size_t position);
  void checkContentsAreKnown(ir::TypeId isolate, Location location);
  void visitOpen(const ir::Instruction& instruction);
  ir::LocalId isolateUsedBy(const ir::Instruction& instruction) const;
  void checkOpeningsAreExclusive();
  void followOpenings(const ir::Instruction& instruction);
  void checkOpenedCall(const ir::Instruction& call, ArrayRef<Region> written);
  void requireNotOpened(ir::LocalId id, bool mayHoldAnything, Location location);

  // summary.cpp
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
  /// The temporaries that point into an opened isolate, on their way to the call that it is for.
  /// Each has the local that owns the isolate.
  DenseMap<ir::LocalId, ir::LocalId> openings_;
  /// The `ref`s to isolates. Only a parallel body may have one, and can only open it for reading.
  DenseMap<ir::LocalId, Location> isolateViews_;
  std::vector<Obligation> obligations_;
  std::vector<std::pair<Region, Region>> separations_;
  Location impureBoundCall_;
  bool callsParallelBody_ = false;
};

} // namespace glen::regions
