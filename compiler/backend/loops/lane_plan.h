// How a part of a loop's body can run for several iterations at once, one in each vector lane.
#pragma once

#include "backend/loops/loop_tools.h"

#include "llvm/ADT/SetVector.h"

namespace glen::backend {

using Edge = std::pair<llvm::BasicBlock*, llvm::BasicBlock*>;

/// The part that is to run in lanes, which starts at the loop's header.
struct LaneRegion {
  llvm::Loop* loop;
  /// Each comes after those that dominate it. A lane that leaves them is idle from there on.
  llvm::SmallSetVector<llvm::BasicBlock*, 16> blocks;
  /// The blocks at which it ends. Their phis are its results, and the rest of them does not run.
  llvm::SmallSetVector<llvm::BasicBlock*, 2> ends;
  /// More values that must be computed.
  SmallVector<llvm::Value*, 2> wanted;
  /// If any lane takes one of these, the lanes stop, and have changed nothing.
  DenseSet<Edge> stops;
  /// No lane takes these.
  DenseSet<Edge> impossible;
};

/// How the lanes' values of one instruction are held.
enum class Form : uint8_t {
  /// One scalar, for all.
  Uniform,
  /// The first lane's scalar. The others follow at a constant stride.
  Strided,
  Vector,
  /// A scalar for each, as for the addresses of a gather.
  Scalars,
};

/// Only what the region's branches and results need is run. None of that writes memory, and it
/// depends on earlier iterations only through counters, so the lanes can run ahead of the loop.
class LanePlan {
public:
  /// Absent if something that is needed cannot run in lanes.
  static std::optional<LanePlan> make(LaneRegion region, LoopAnalyses analyses);

  const LaneRegion& region() const { return region_; }
  bool isNeeded(llvm::Instruction& instruction) const { return needed_.contains(&instruction); }
  ArrayRef<llvm::Instruction*> needed() const { return needed_.getArrayRef(); }
  Form formOf(llvm::Value* value) const { return forms_.lookup_or(value, Form::Uniform); }
  /// In bytes, for a pointer.
  int64_t strideOf(llvm::Value* value) const { return strides_.lookup(value); }
  /// Whether the lanes load neighbouring elements.
  bool isConsecutive(llvm::LoadInst& load) const;

  /// Whether some lanes may run a block while others do not.
  bool isDivergent(llvm::BasicBlock* block) const { return divergentBlocks_.contains(block); }
  bool isDivergent(Edge edge) const;
  /// An earlier block whose lanes all come to this one too, if there is one.
  llvm::BasicBlock* twinOf(llvm::BasicBlock* block) const { return twins_.lookup(block); }
  /// Whether a lane that takes the edge goes on.
  bool isFollowed(Edge edge) const {
    return !region_.stops.contains(edge) && !region_.impossible.contains(edge);
  }
  /// Null if the block ends in no choice that lanes have to make.
  llvm::Value* choiceAt(llvm::BasicBlock* block) const;

  /// The counters that are needed, each with its step.
  ArrayRef<std::pair<llvm::PHINode*, const llvm::SCEV*>> counters() const { return counters_; }

private:
  LanePlan(LaneRegion region, LoopAnalyses analyses)
      : region_(std::move(region)), analyses_(analyses) {}

  bool findNeeded();
  bool addCounter(llvm::PHINode& phi);
  void findTwins();
  bool allLanesReach(llvm::BasicBlock* from, llvm::BasicBlock* target) const;
  void findVarying();
  bool varies(llvm::Instruction& instruction) const;
  bool mayRelyOnLaterTest() const;
  void findStrides();
  std::optional<int64_t> strideOf(const llvm::SCEV* value) const;
  void findScalars();
  bool isHeaderPhi(const llvm::Instruction& instruction) const;

  LaneRegion region_;
  LoopAnalyses analyses_;
  llvm::SmallSetVector<llvm::Instruction*, 32> needed_;
  SmallVector<std::pair<llvm::PHINode*, const llvm::SCEV*>, 2> counters_;
  DenseMap<llvm::Value*, Form> forms_;
  DenseMap<llvm::Value*, int64_t> strides_;
  DenseSet<llvm::BasicBlock*> divergentBlocks_;
  DenseMap<llvm::BasicBlock*, llvm::BasicBlock*> twins_;
};

} // namespace glen::backend
