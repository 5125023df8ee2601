// Each value that cannot be copied is consumed exactly once on every path, and never used after.
#include "ir/dataflow.h"
#include "ir/live_variables.h"
#include "ir/verify.h"

namespace glen::ir {
namespace {

/// Its state is the set of locals that hold such a value.
class OwnershipVerifier {
public:
  OwnershipVerifier(Types& types, const Function& function)
      : types_(types), function_(function), body_(*function.body) {}

  std::optional<std::string> run() {
    LocalSet parameters;
    for (size_t index : llvm::seq(function_.signature.parameters.size()))
      fill(LocalId(index), parameters);
    solveForward(
        body_, parameters,
        [&](BlockId id, LocalSet& full) {
          block_ = id;
          for (const Instruction& instruction : body_.blocks[id].instructions) {
            op_ = instruction.op;
            transfer(instruction, full);
          }
        },
        [&](const LocalSet& first, const LocalSet& other) {
          require(first == other, "the paths into its target own different values");
          return false;
        });
    return fault_;
  }

private:
  void require(bool condition, const char* fault) {
    if (!condition && !fault_) fault_ = format("b{0}: {1}: {2}", block_.index, opName(op_), fault);
  }

  bool isOwner(LocalId id) { return !types_.isCopyable(body_.locals[id].type); }

  void fill(LocalId id, LocalSet& full) {
    if (isOwner(id)) require(full.test_and_set(id.index), "it overwrites an owner");
  }

  void use(LocalId id, const LocalSet& full) {
    require(!isOwner(id) || full.test(id.index), "it uses an owner that has moved");
  }

  void transfer(const Instruction& instruction, LocalSet& full) {
    bool consumes = consumesOperands(instruction.op) || instruction.op == Op::Call;
    for (LocalId operand : instruction.operands) {
      use(operand, full);
      if (consumes) full.reset(operand.index);
    }
    const Place& place = instruction.place;
    bool overwrites = instruction.op == Op::Init || instruction.op == Op::Assign;
    if (overwrites && place.isLocal()) {
      fill(place.base, full);
    } else if (place.base) {
      use(place.base, full);
      require(!overwrites || !isOwner(instruction.operand()), "it overwrites an owner");
    }
    if (instruction.op == Op::Move) full.reset(place.base.index);
    if (instruction.result) fill(instruction.result, full);
    require(instruction.op != Op::Return || full.empty(), "an owner is never dropped");
  }

  Types& types_;
  const Function& function_;
  const Body& body_;
  BlockId block_{0};
  Op op_ = Op::Unreachable;
  std::optional<std::string> fault_;
};

} // namespace

std::optional<std::string> verifyOwnership(Types& types, const Function& function) {
  return OwnershipVerifier(types, function).run();
}

} // namespace glen::ir
