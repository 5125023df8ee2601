// A forward dataflow analysis of which references and views are known to be live.
#include "opt/effects.h"

#include "llvm/ADT/SparseBitVector.h"

namespace glen::opt {
namespace {

using ir::BlockId;
using ir::Instruction;
using ir::LocalId;
using ir::Op;

/// Indexed by local.
using Facts = llvm::SparseBitVector<>;

class LiveCheckRemover {
public:
  LiveCheckRemover(mono::Module& module, mono::Instance& function, Effects& effects)
      : module_(module), types_(module.types), function_(function), body_(*function.body),
        effects_(effects), isExposed_(findExposedLocals(types_, body_)),
        onEntry_(body_.blocks.size()) {}

  void run() {
    Facts& start = onEntry_[BlockId(0)].emplace();
    for (auto [index, parameter] : llvm::enumerate(function_.signature.parameters))
      know(start, LocalId(index), parameter.isLive);
    findLastBlocks();
    while (propagate()) {
    }
    for (BlockId id : body_.blocks.ids()) {
      Facts facts = *onEntry_[id];
      copiedFrom_.clear();
      llvm::erase_if(body_.blocks[id].instructions, [&](const Instruction& instruction) {
        bool isRedundant =
            instruction.op == Op::CheckLive && isLive(facts, instruction.operands.front());
        transfer(instruction, facts);
        return isRedundant;
      });
    }
  }

private:
  /// Facts about a local are forgotten after the last block that names it, which keeps the sets
  /// small.
  void findLastBlocks() {
    lastBlock_ = IdVector<LocalId, BlockId>(body_.locals.size(), BlockId(0));
    IdVector<LocalId, BlockId> firstBlock(body_.locals.size());
    for (BlockId id : body_.blocks.ids()) {
      for (const Instruction& instruction : body_.blocks[id].instructions) {
        if (instruction.result)
          firstBlock[instruction.result] = lastBlock_[instruction.result] = id;
        ir::forEachUse(instruction, [&](LocalId local) {
          bool mayComeAgain = body_.blocks[id].isInLoop && firstBlock[local] != id;
          lastBlock_[local] = std::max(lastBlock_[local], mayComeAgain ? BlockId() : id);
        });
      }
    }
  }

  /// Says whether a back edge changed anything.
  bool propagate() {
    bool isChanged = false;
    for (BlockId id : body_.blocks.ids()) {
      Facts facts = *onEntry_[id];
      copiedFrom_.clear();
      for (const Instruction& instruction : body_.blocks[id].instructions)
        transfer(instruction, facts);
      forget(facts, [&](LocalId local) { return lastBlock_[local] <= id; });
      for (BlockId next : body_.blocks[id].successors()) {
        if (!onEntry_[next])
          onEntry_[next] = facts;
        else
          isChanged |= (*onEntry_[next] &= facts) && next <= id;
      }
    }
    return isChanged;
  }

  static void forget(Facts& facts, llvm::function_ref<bool(LocalId)> isForgotten) {
    Facts forgotten;
    for (unsigned index : facts)
      if (isForgotten(LocalId(index))) forgotten.set(index);
    facts.intersectWithComplement(forgotten);
  }

  ir::TypeId typeOf(LocalId id) const { return body_.locals[id].type; }
  bool isLive(const Facts& facts, LocalId id) const {
    return !types_.canBeStale(typeOf(id)) || facts.test(id.index);
  }

  void know(Facts& facts, LocalId id, bool isLive) {
    if (!types_.canBeStale(typeOf(id))) return;
    isLive && !isExposed_[id] ? facts.set(id.index) : facts.reset(id.index);
  }

  void transfer(const Instruction& instruction, Facts& facts) {
    if (Invalidated invalidated = effects_.of(instruction, body_); invalidated.any()) {
      uint16_t depth = body_.depthOf(instruction.pureBlock);
      forget(facts, [&](LocalId id) {
        return invalidated[effects_.bitOf(typeOf(id))] && body_.locals[id].frozenAtDepth > depth;
      });
    }
    if (instruction.op == Op::CheckLive) {
      for (LocalId id = instruction.operands.front(); id; id = copiedFrom_.lookup(id))
        know(facts, id, true);
      return;
    }
    if (instruction.result) know(facts, instruction.result, givesLive(instruction, facts));
    if (!instruction.place.isLocal()) return;
    LocalId local = instruction.place.base;
    if (instruction.op == Op::Read && types_.canBeStale(typeOf(local)))
      copiedFrom_[instruction.result] = local;
    if (instruction.op == Op::Init || instruction.op == Op::Assign ||
        instruction.op == Op::Exchange) {
      know(facts, local, isLive(facts, instruction.operands.front()));
      if (types_.canBeStale(typeOf(local))) copiedFrom_.clear();
    }
  }

  bool givesLive(const Instruction& instruction, const Facts& facts) {
    if (!types_.canBeStale(typeOf(instruction.result))) return false;
    const ir::Place& place = instruction.place;
    switch (instruction.op) {
      case Op::Constant:
      case Op::Global:
      case Op::StackAlloc: return true;
      // What a live place owns is live, and the place's checks come right before this.
      case Op::Read:
        return place.isLocal() ? isLive(facts, place.base)
                               : types_.isObject(types_.typeOf(place, body_));
      case Op::Move: return isLive(facts, place.base);
      case Op::RefOf: return !types_.isIndirect(place, body_) || isLive(facts, place.base);
      case Op::View:
      case Op::Upcast:
      case Op::Downcast: return isLive(facts, instruction.operands.front());
      case Op::Call: {
        const mono::Instance& callee = module_.functions[instruction.callee->function];
        bool isUnchecked =
            callee.builtin == ir::Builtin::UnsafeStart || callee.builtin == ir::Builtin::UnsafeAdd;
        // Unsafe code answers for staying inside the array, which is all that could make it stale.
        return isUnchecked ? isLive(facts, instruction.operands.front())
                           : callee.signature.isResultLive;
      }
      default: return false;
    }
  }

  mono::Module& module_;
  ir::Types& types_;
  mono::Instance& function_;
  ir::Body& body_;
  Effects& effects_;
  IdVector<LocalId, bool> isExposed_;
  IdVector<LocalId, BlockId> lastBlock_;
  IdVector<BlockId, std::optional<Facts>> onEntry_;
  /// Within one block, the variable that each temporary is still a copy of.
  DenseMap<LocalId, LocalId> copiedFrom_;
};

} // namespace

void removeLiveChecks(mono::Module& module, mono::Instance& function, Effects& effects) {
  LiveCheckRemover(module, function, effects).run();
}

} // namespace glen::opt
