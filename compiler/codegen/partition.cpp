#include "codegen/partition.h"

namespace glen::codegen {
namespace {

using ir::FunctionId;

// Sizes are in instructions of our IR.

/// What is this small is inlined for its own sake.
constexpr size_t SmallCallee = 100;
/// A function takes in those that only it calls until it is this large.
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

/// Decides which functions are compiled once, as units, and how much work each brings with it.
class UnitFinder {
public:
  struct Node {
    SmallVector<FunctionId, 4> callees;
    size_t callCount = 0;
    /// With the callees that only it calls, and that it takes in.
    size_t size = 0;
    /// With every callee that is not a unit.
    size_t work = 0;
    /// In itself, or in a callee that it takes in.
    bool hasLoop = false;

    /// With every callee that must be inlined, as often as it is called.
    size_t forcedSize = 0;
    bool isVisited = false;
    /// Its caller is not optimized, so it must not be copied there.
    bool hasOversizedCaller = false;
    bool isUnit = false;
    bool staysOut = false;
  };

  UnitFinder(mono::Module& module, bool optimizes)
      : nodes(module.functions.size()), module_(module), optimizes_(optimizes) {
    for (FunctionId id : module.functions.ids()) measure(id);
    for (FunctionId id : module.functions.ids()) visitFrom(id);
  }

  IdVector<FunctionId, Node> nodes;
  /// Each comes after what it calls, so neighbours tend to need the same copies.
  std::vector<FunctionId> order;

private:
  void measure(FunctionId id) {
    Node& node = nodes[id];
    node.forcedSize = node.work = node.size = sizeOf(module_.functions[id]);
    if (!optimizes_) return;
    const mono::Instance& function = module_.functions[id];
    for (FunctionId target : llvm::make_second_range(function.targets)) addCall(node, target);
    if (!function.body) return;
    for (const ir::Block& block : function.body->blocks) {
      node.hasLoop |= block.isInLoop;
      for (const ir::Instruction& instruction : block.instructions)
        if (instruction.op == ir::Op::Call) addCall(node, instruction.callee->function);
    }
  }

  void addCall(Node& caller, FunctionId callee) {
    caller.callees.push_back(callee);
    ++nodes[callee].callCount;
    nodes[callee].hasOversizedCaller |= caller.size > LargestOptimized;
  }

  /// A chain of calls may be longer than the stack is deep.
  void visitFrom(FunctionId start) {
    if (std::exchange(nodes[start].isVisited, true)) return;
    SmallVector<std::pair<FunctionId, size_t>> path{{start, 0}};
    while (!path.empty()) {
      auto& [id, next] = path.back();
      if (next == nodes[id].callees.size()) {
        finish(path.pop_back_val().first);
      } else if (FunctionId callee = nodes[id].callees[next++];
                 !std::exchange(nodes[callee].isVisited, true)) {
        path.emplace_back(callee, 0);
      }
    }
  }

  bool wantsInlining(FunctionId id) const {
    const mono::Instance& function = module_.functions[id];
    return function.inlining == ir::Inlining::Always ||
           (function.isNested() && function.inlining == ir::Inlining::Default);
  }

  void finish(FunctionId id) {
    Node& node = nodes[id];
    DenseSet<FunctionId> counted;
    for (FunctionId calleeId : node.callees) {
      Node& callee = nodes[calleeId];
      if (module_.functions[calleeId].inlining == ir::Inlining::Always && !callee.staysOut)
        node.forcedSize += callee.forcedSize;
      if (calleeId == id || callee.isUnit || !counted.insert(calleeId).second) continue;
      if (callee.callCount == 1) {
        callee.isUnit = callee.staysOut = callee.size > SmallCallee && !wantsInlining(calleeId) &&
                                          node.size + callee.size > LargestCaller;
        if (callee.staysOut) continue;
        node.size += callee.size;
        node.hasLoop |= callee.hasLoop;
      }
      node.work = llvm::SaturatingAdd(node.work, callee.work);
    }
    const mono::Instance& function = module_.functions[id];
    node.staysOut = node.forcedSize > LargestCaller || function.frameBytes > LargestInlinedFrame;
    bool isNeverInlined =
        function.inlining == ir::Inlining::Never || node.staysOut ||
        (node.callCount > 1 && node.work > (node.hasLoop ? LargestCopiedLoop : LargestCopied) &&
         !wantsInlining(id));
    bool hasCode = function.body || function.kind == ir::FunctionKind::Virtual;
    node.isUnit = hasCode && (node.callCount == 0 || isNeverInlined || node.hasOversizedCaller);
    order.push_back(id);
  }

  mono::Module& module_;
  bool optimizes_;
};

} // namespace

size_t sizeOf(const mono::Instance& function) {
  size_t size = function.targets.size();
  if (function.body)
    for (const ir::Block& block : function.body->blocks) size += block.instructions.size();
  return size;
}

bool isTooLargeToOptimize(const mono::Instance& function) {
  return sizeOf(function) > LargestOptimized;
}

void Partition::add(FunctionId id, bool startsPart) {
  if (startsPart) members_.add({});
  homes_[id] = PartId(members_.size() - 1);
  members_[homes_[id]].push_back(id);
}

Partition::Partition(mono::Module& module, bool optimizes, bool mayDivide)
    : homes_(module.functions.size()), staysOut_(module.functions.size(), false) {
  UnitFinder units(module, optimizes);
  llvm::erase_if(units.order, [&](FunctionId id) { return !units.nodes[id].isUnit; });
  // The estimate counts a copied function once for each way to reach it, so it needs a ceiling.
  auto workOf = [&](FunctionId id) {
    return std::min(units.nodes[id].work, 4 * units.nodes[id].size + LargestCopied);
  };
  size_t total = 0;
  for (FunctionId id : units.order) {
    staysOut_[id] = units.nodes[id].staysOut;
    if (mayDivide && optimizes && isTooLargeToOptimize(module.functions[id]))
      add(id, /*startsPart=*/true);
    else
      total += workOf(id);
  }
  oversizedCount_ = members_.size();
  // An even number keeps two cores equally busy.
  size_t partSize = optimizes ? OptimizedPartSize : UnoptimizedPartSize;
  size_t count = std::clamp<size_t>(total / (2 * partSize) * 2, 1, MostParts);
  members_.add({});
  if (!mayDivide || oversizedCount_ + count == 1) return;
  size_t done = 0;
  for (FunctionId id : units.order) {
    if (homes_[id]) continue;
    add(id,
        /*startsPart=*/(members_.size() - oversizedCount_) * total <= done * count && done < total);
    done += workOf(id);
  }
}

} // namespace glen::codegen
