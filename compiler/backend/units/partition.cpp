#include "backend/units/partition.h"

namespace glen::backend {
namespace {

using lower::FunctionId;

// Sizes are in instructions before lowering.

/// What is this small is inlined for its own sake.
constexpr size_t SmallCallee = 100;
/// A function takes in those that only it calls until it is this large. LLVM would take them in
/// whatever their size, so a whole program could end up in `main`.
constexpr size_t LargestCaller = 2500;
/// With all that it calls, a function this large would not be inlined into several callers.
constexpr size_t LargestCopied = 600;
constexpr size_t LargestCopiedLoop = 250;
/// In bytes. Frames add up as they are inlined, and a stack holds few of this size.
constexpr uint64_t LargestInlinedFrame = 1 << 20;
constexpr size_t LargestOptimized = 30'000;
/// A part should repay the work that each one repeats.
constexpr size_t OptimizedPartSize = 8000;
constexpr size_t UnoptimizedPartSize = 15000;
constexpr size_t MostParts = 64;

/// Decides which functions are units, and how much work each brings with it.
class UnitFinder {
public:
  struct Node {
    /// With the callees that only it calls, and that it takes in.
    size_t size = 0;
    /// With every callee that is not a unit.
    size_t work = 0;
    /// With every callee that must be inlined, as often as it is called.
    size_t forcedSize = 0;
    /// In itself, or in a callee that it takes in.
    bool hasLoop = false;
    bool isUnit = false;
  };

  UnitFinder(const lower::Module& program, bool optimizes)
      : nodes(program.functions.size()), program_(program), optimizes_(optimizes) {
    program.calls.forEachComponent([&](ArrayRef<FunctionId> group, bool /*isCycle*/) {
      for (FunctionId id : group) visit(id);
    });
    llvm::erase_if(units, [&](FunctionId id) { return !nodes[id].isUnit; });
  }

  IdVector<FunctionId, Node> nodes;
  /// Each comes after what it calls, so neighbours tend to need the same copies.
  std::vector<FunctionId> units;

private:
  void visit(FunctionId id) {
    const lower::Function& function = program_.functions[id];
    Node& node = nodes[id];
    node.forcedSize = node.work = node.size = function.sourceSize;
    node.hasLoop = function.hasLoop;
    if (optimizes_) addCallees(id);
    node.isUnit = function.hasBody() && mustBeUnit(id);
    units.push_back(id);
  }

  size_t callCountOf(FunctionId id) const { return program_.calls.predecessorsOf(id).size(); }

  bool wantsInlining(FunctionId id) const {
    const lower::Function& function = program_.functions[id];
    return function.inlining == ir::Inlining::Always ||
           (function.prefersInlining && function.inlining == ir::Inlining::Default);
  }

  /// The symbol of a generated helper need not be unique, so a helper is always copied.
  bool isHelper(FunctionId id) const { return program_.functions[id].sourceSize == 0; }

  void addCallees(FunctionId id) {
    Node& node = nodes[id];
    DenseSet<FunctionId> counted;
    for (FunctionId calleeId : program_.calls.successorsOf(id)) {
      Node& callee = nodes[calleeId];
      if (calleeId == id || callee.isUnit) continue;
      if (program_.functions[calleeId].inlining == ir::Inlining::Always)
        node.forcedSize += callee.forcedSize;
      if (!counted.insert(calleeId).second) continue;
      if (callCountOf(calleeId) == 1) {
        callee.isUnit = callee.size > SmallCallee && node.size + callee.size > LargestCaller &&
                        !wantsInlining(calleeId) && !isHelper(calleeId);
        if (callee.isUnit) continue;
        node.size += callee.size;
        node.hasLoop |= callee.hasLoop;
      }
      node.work = llvm::SaturatingAdd(node.work, callee.work);
    }
  }

  bool mustBeUnit(FunctionId id) const {
    const lower::Function& function = program_.functions[id];
    const Node& node = nodes[id];
    if (function.linkage != lower::Linkage::Internal) return true;
    if (isHelper(id)) return false;
    if (!optimizes_ || function.inlining == ir::Inlining::Never) return true;
    if (node.forcedSize > LargestCaller || function.frameBytes > LargestInlinedFrame) return true;
    // A copy for a caller that is not optimized would not be optimized either.
    auto isOversized = [&](FunctionId caller) {
      return isTooLargeToOptimize(program_.functions[caller]);
    };
    if (node.hasLoop && llvm::any_of(program_.calls.predecessorsOf(id), isOversized)) return true;
    return callCountOf(id) > 1 && !wantsInlining(id) &&
           node.work > (node.hasLoop ? LargestCopiedLoop : LargestCopied);
  }

  const lower::Module& program_;
  bool optimizes_;
};

} // namespace

bool isTooLargeToOptimize(const lower::Function& function) {
  return function.sourceSize > LargestOptimized;
}

void Partition::add(FunctionId id, bool startsPart) {
  if (startsPart) members_.add({});
  homes_[id] = PartId(members_.size() - 1);
  members_[homes_[id]].push_back(id);
}

Partition::Partition(const lower::Module& program, bool optimizes)
    : homes_(program.functions.size()) {
  UnitFinder finder(program, optimizes);
  // The estimate counts a copied function once for each way to reach it, so it needs a ceiling.
  auto workOf = [&](FunctionId id) {
    return std::min(finder.nodes[id].work, (4 * finder.nodes[id].size) + LargestCopied);
  };
  size_t total = 0;
  for (FunctionId id : finder.units) {
    if (optimizes && isTooLargeToOptimize(program.functions[id]))
      add(id, /*startsPart=*/true);
    else
      total += workOf(id);
  }
  oversizedCount_ = members_.size();
  // An even number keeps two cores equally busy.
  size_t partSize = optimizes ? OptimizedPartSize : UnoptimizedPartSize;
  size_t count = std::clamp<size_t>(total / (2 * partSize) * 2, 1, MostParts);
  members_.add({});
  size_t done = 0;
  for (FunctionId id : finder.units) {
    if (homes_[id]) continue;
    bool isPartFull = (members_.size() - oversizedCount_) * total <= done * count;
    add(id, /*startsPart=*/isPartFull && done < total);
    done += workOf(id);
  }
}

} // namespace glen::backend
