#include "backend/units/partition.h"

#include "llvm/Support/xxhash.h"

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
/// What more units than this need is shared, unless it is small.
constexpr size_t MostCopies = 4;
/// In bytes. Frames add up as they are inlined, and a stack holds few of this size.
constexpr uint64_t LargestInlinedFrame = 1 << 20;
constexpr size_t LargestOptimized = 30'000;
/// LLVM's time grows with the square of a cycle of calls. In one of more functions than this, about
/// one in `CutSpacing` is a unit, so that no part has the whole cycle.
constexpr size_t LargestCycle = 200;
constexpr uint64_t CutSpacing = 8;
/// A part should repay the work that each one repeats, and be quick to compile again after an edit.
constexpr size_t LargestOptimizedPart = 2000;
constexpr size_t LargestUnoptimizedPart = 24'000;
/// Parts are made larger until the whole program is at most this many times the largest.
constexpr size_t MostFullParts = 48;

/// A number that is as good as random, and that no edit to other functions changes.
uint64_t rankOf(const lower::Function& function) { return llvm::xxh3_64bits(function.symbol); }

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
    bool isShared = false;
  };

  UnitFinder(const lower::Module& program, bool optimizes)
      : nodes(program.functions.size()), program_(program), optimizes_(optimizes) {
    program.calls.forEachComponent([&](ArrayRef<FunctionId> group, bool /*isCycle*/) {
      for (FunctionId id : group) visit(id, /*isInLargeCycle=*/group.size() > LargestCycle);
    });
    if (optimizes) findShared();
    llvm::erase_if(units, [&](FunctionId id) { return !nodes[id].isUnit && !nodes[id].isShared; });
  }

  IdVector<FunctionId, Node> nodes;
  /// Each comes after what it calls, so neighbours tend to need the same copies.
  std::vector<FunctionId> units;

private:
  void visit(FunctionId id, bool isInLargeCycle) {
    const lower::Function& function = program_.functions[id];
    Node& node = nodes[id];
    node.forcedSize = node.work = node.size = function.sourceSize;
    node.hasLoop = function.hasLoop;
    if (optimizes_) addCallees(id);
    node.isUnit = function.hasBody() && mustBeUnit(id);
    if (isInLargeCycle && optimizes_ && rankOf(function) % CutSpacing == 0) {
      node.isUnit = true;
      node.work = std::max(node.work, function.body.instructions.size());
    }
    units.push_back(id);
  }

  /// Goes from callers to callees, with the first few of the units that need a copy of each.
  void findShared() {
    IdVector<FunctionId, SmallVector<FunctionId, MostCopies + 1>> users(nodes.size());
    for (FunctionId id : llvm::reverse(units)) {
      const lower::Function& function = program_.functions[id];
      Node& node = nodes[id];
      if (node.isUnit) users[id] = {id};
      node.isShared = users[id].size() > MostCopies && callCountOf(id) > 1 &&
                      node.work > SmallCallee && !isHelper(function) && !wantsInlining(id);
      for (FunctionId callee : program_.calls.successorsOf(id))
        for (FunctionId user : users[id])
          if (users[callee].size() <= MostCopies && !llvm::is_contained(users[callee], user))
            users[callee].push_back(user);
    }
  }

  size_t callCountOf(FunctionId id) const { return program_.calls.predecessorsOf(id).size(); }

  bool wantsInlining(FunctionId id) const {
    const lower::Function& function = program_.functions[id];
    return function.inlining == ir::Inlining::Always ||
           (function.prefersInlining && function.inlining == ir::Inlining::Default);
  }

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
                        !wantsInlining(calleeId) && !isHelper(program_.functions[calleeId]);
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
    // A helper is copied, unless it is to cut a cycle.
    if (isHelper(function)) return false;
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

size_t Partition::workOf(ArrayRef<Unit> units) {
  return llvm::sum_of(llvm::map_range(units, std::mem_fn(&Unit::work)));
}

void Partition::add(ArrayRef<Unit> units, bool isOptimized) {
  PartId part = parts_.add({.work = workOf(units), .isOptimized = isOptimized});
  for (const Unit& unit : units) {
    homes_[unit.id] = part;
    parts_[part].members.push_back(unit.id);
  }
}

/// Cuts before the unit of least rank in the middle third of the work, as content-defined chunking
/// does. The same unit is then likely to be chosen when others grow, come or go.
size_t Partition::chooseCut(ArrayRef<Unit> units) {
  size_t total = workOf(units);
  size_t cut = 1;
  size_t before = units.front().work;
  while (cut + 1 < units.size() && 3 * before < total) before += units[cut++].work;
  for (size_t index = cut; index < units.size() && 3 * before <= 2 * total; ++index) {
    if (units[index].rank < units[cut].rank) cut = index;
    before += units[index].work;
  }
  return cut;
}

void Partition::divide(ArrayRef<Unit> units, size_t mostWork, bool optimizes) {
  if (units.size() <= 1 || workOf(units) <= mostWork) return add(units, optimizes);
  size_t cut = chooseCut(units);
  divide(units.take_front(cut), mostWork, optimizes);
  divide(units.drop_front(cut), mostWork, optimizes);
}

Partition::Partition(const lower::Module& program, bool optimizes)
    : homes_(program.functions.size()) {
  UnitFinder finder(program, optimizes);
  std::vector<Unit> units;
  for (FunctionId id : finder.units) {
    const UnitFinder::Node& node = finder.nodes[id];
    if (node.isShared) shared_.insert(id);
    // The estimate counts a copied function once for each way to reach it, so it needs a ceiling.
    Unit unit{id, std::min(node.work, (4 * node.size) + LargestCopied),
              rankOf(program.functions[id])};
    if (optimizes && isTooLargeToOptimize(program.functions[id]))
      add(unit, /*isOptimized=*/false);
    else
      units.push_back(unit);
  }
  size_t mostWork = optimizes ? LargestOptimizedPart : LargestUnoptimizedPart;
  for (size_t total = workOf(units); total > MostFullParts * mostWork;) mostWork *= 2;
  divide(units, mostWork, optimizes);
  add({}, /*isOptimized=*/false);
}

std::vector<PartId> Partition::largestFirst() const {
  std::vector<PartId> order(parts_.ids().begin(), parts_.ids().end());
  std::ranges::sort(order, std::greater(),
                    [&](PartId part) { return std::pair(parts_[part].work, part.index); });
  return order;
}

} // namespace glen::backend
