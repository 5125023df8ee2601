// A copy of a shared value needs no count of its own while another copy is sure to stay.
#include "ir/live_variables.h"
#include "opt/passes.h"

namespace glen::opt {
namespace {

using ir::Instruction;
using ir::LocalId;
using ir::Op;

class CountRemover {
public:
  CountRemover(mono::Module& module, ir::FunctionId function)
      : module_(module), types_(module.types), function_(function),
        body_(*module.functions[function].body),
        parameterCount_(module.functions[function].signature.parameters.size()),
        isExposed_(ir::findExposedLocals(types_, body_)), isOnlyLent_(body_.locals.size(), true),
        isUncounted_(body_.locals.size(), false), initCounts_(body_.locals.size(), 0) {
    for (const ir::Block& block : body_.blocks)
      for (const Instruction& instruction : block.instructions) noteUses(instruction);
    // The caller keeps a lent parameter alive.
    for (size_t index : llvm::seq(parameterCount_))
      isUncounted_[LocalId(index)] = isSteady(LocalId(index));
  }

  void findOutlastedCopies(Effects& effects) {
    findEndangeredLocals(effects);
    for (const ir::Block& block : body_.blocks) {
      // Backwards, since a later copy that is not counted frees nothing when it is dropped.
      for (size_t index : llvm::reverse(llvm::seq(block.instructions.size()))) {
        const Instruction& instruction = block.instructions[index];
        if (instruction.op == Op::Read && types_.needsDrop(body_.locals[instruction.result].type))
          considerCopy(instruction, ArrayRef(block.instructions).drop_front(index + 1), effects);
      }
    }
  }

  void eraseCounts() {
    for (ir::Block& block : body_.blocks)
      llvm::erase_if(block.instructions, [&](const Instruction& each) { return isNeedless(each); });
  }

private:
  bool isNeedless(const Instruction& instruction) {
    return (instruction.op == Op::Retain || instruction.op == Op::Drop) &&
           isUncounted_[instruction.operand()];
  }

  /// Whether an instruction may end a shared value that a pointer can reach.
  bool endsReachableValue(const Instruction& instruction, Effects& effects) {
    auto isReachable = [&](LocalId id) {
      return isExposed_[id] && types_.traits(body_.locals[id].type).holdsShared;
    };
    return effects.of(instruction, body_).test(Effects::SharedBit) ||
           (changesPlace(instruction) && isReachable(instruction.place.base)) ||
           (instruction.op != Op::Retain && llvm::any_of(instruction.operands, isReachable));
  }

  void findEndangeredLocals(Effects& effects) {
    ir::LiveVariables liveness(body_, [&](LocalId id) {
      return isSteady(id) && !isUncounted_[id] && types_.needsDrop(body_.locals[id].type);
    });
    for (ir::BlockId id : body_.blocks.ids()) {
      ir::LocalSet live = liveness.onExit(id);
      for (const Instruction& instruction : llvm::reverse(body_.blocks[id].instructions)) {
        // A call may use its operands to the end, even if it never returns for their drops.
        liveness.stepBack(instruction, live);
        if (!live.empty() && endsReachableValue(instruction, effects)) endangered_ |= live;
      }
    }
  }

  void considerCopy(const Instruction& read, ArrayRef<Instruction> rest, Effects& effects) {
    LocalId holder = holderOf(read.result, rest);
    if (isSteady(holder) && isOutlasted(read, holder, rest, effects))
      isUncounted_[read.result] = isUncounted_[holder] = true;
  }

  /// The variable that a new copy goes straight into as its only value, or else the copy itself.
  LocalId holderOf(LocalId copy, ArrayRef<Instruction> rest) {
    auto takesCopy = [&](size_t index, Op op) {
      return index < rest.size() && rest[index].op == op && rest[index].operands.front() == copy;
    };
    if (!takesCopy(0, Op::Retain) || !takesCopy(1, Op::Init)) return copy;
    const ir::Place& place = rest[1].place;
    bool isOnlyValue = place.base.index >= parameterCount_ && initCounts_[place.base] == 1;
    return place.isLocal() && isOnlyValue ? place.base : copy;
  }

  /// Whether a local keeps one value, which it never gives away.
  bool isSteady(LocalId id) {
    return isOnlyLent_[id] && !isExposed_[id] && types_.isCopyable(body_.locals[id].type);
  }

  void noteUses(const Instruction& instruction) {
    bool storesArgument =
        instruction.op == Op::Call &&
        mono::storesItsValue(module_.functions[instruction.detail.callee().function].builtin);
    if (storesArgument || (ir::consumesOperands(instruction.op) && instruction.op != Op::Drop))
      for (LocalId operand : instruction.operands) isOnlyLent_[operand] = false;
    if (instruction.op == Op::Init) ++initCounts_[instruction.place.base];
    if (changesPlace(instruction) && !types_.isIndirect(instruction.place, body_))
      isOnlyLent_[instruction.place.base] = false;
  }

  static bool changesPlace(const Instruction& instruction) {
    return llvm::is_contained({Op::Assign, Op::Exchange, Op::Move, Op::Take}, instruction.op);
  }

  /// Whether `place` is in a field that cannot be set, of an object that outlasts the function.
  bool isInLastingField(const ir::Place& place, Effects& effects) {
    ir::TypeId object = types_.unborrowed(body_.locals[place.base].type);
    if (!types_.is(object, ir::NominalKind::Object) || place.projections.size() < 2) return false;
    const ir::Field& field =
        types_.nominalOf(object)->variants[0].fields[place.projections[1].index];
    return !field.isSettable &&
           (effects.pointersIn(types_.borrow(object)) & effects.of(function_)).none();
  }

  /// Whether the place that `read` copies keeps its value until `holder` is dropped.
  bool isOutlasted(const Instruction& read, LocalId holder, ArrayRef<Instruction> rest,
                   Effects& effects) {
    constexpr size_t LongestSearch = 100;
    LocalId source = read.place.base;
    bool isIndirect = types_.isIndirect(read.place, body_);
    if (!isIndirect && source.index < parameterCount_ && isUncounted_[source]) return true;
    if (isIndirect && body_.locals[source].frozenAtDepth == 0) return true;
    if (isInLastingField(read.place, effects)) return true;
    if ((isIndirect || isExposed_[source]) && !endangered_.test(holder.index)) return true;
    auto isItsDrop = [&](const Instruction& next) {
      return next.op == Op::Drop && next.operand() == holder;
    };
    auto endsOriginal = [&](const Instruction& next) {
      if (isIndirect || isExposed_[source])
        return !isNeedless(next) && endsReachableValue(next, effects);
      return (changesPlace(next) && next.place.base == source) ||
             (next.op != Op::Retain && llvm::is_contained(next.operands, source));
    };
    rest = rest.take_front(LongestSearch).drop_until([&](const Instruction& next) {
      return isItsDrop(next) || endsOriginal(next);
    });
    if (!rest.empty() && rest.front().op == Op::Exchange) rest.consume_front();
    // Nothing can tell in which order shared values are dropped, as that runs no code of the
    // user's.
    for (const Instruction& next : rest) {
      if (isItsDrop(next)) return true;
      if (next.op != Op::Drop || !types_.isCopyable(body_.locals[next.operand()].type)) break;
    }
    return false;
  }

  mono::Module& module_;
  ir::Types& types_;
  ir::FunctionId function_;
  ir::Body& body_;

  size_t parameterCount_;
  IdVector<LocalId, bool> isExposed_;
  IdVector<LocalId, bool> isOnlyLent_;
  IdVector<LocalId, bool> isUncounted_;
  IdVector<LocalId, unsigned> initCounts_;
  /// The steady locals that are live while some value that a pointer can reach may end.
  ir::LocalSet endangered_;
};

} // namespace

void removeParameterCounts(mono::Module& module, ir::FunctionId function) {
  CountRemover(module, function).eraseCounts();
}

void removeCounts(mono::Module& module, ir::FunctionId function, Effects& effects) {
  CountRemover remover(module, function);
  remover.findOutlastedCopies(effects);
  remover.eraseCounts();
}

} // namespace glen::opt
