#include "ir/verify.h"

namespace glen::ir {
namespace {

class Verifier {
public:
  Verifier(Types& types, const Function& function,
           llvm::function_ref<Signature(const Callee&)> signatureOf)
      : types_(types), function_(function), body_(*function.body), signatureOf_(signatureOf),
        isDefined_(body_.locals.size(), false), isEntered_(body_.blocks.size(), false) {}

  std::optional<std::string> run() {
    for (size_t index : llvm::seq(function_.signature.parameters.size()))
      isDefined_[LocalId(index)] = true;
    for (BlockId id : body_.blocks.ids()) {
      const Block& block = body_.blocks[id];
      require(id.index == 0 || isEntered_[id], "no earlier block enters this one");
      require(!block.instructions.empty(), "the block is empty");
      for (const Instruction& instruction : block.instructions) {
        require(instruction.isTerminator() == (&instruction == &block.terminator()),
                "a terminator must end its block");
        verifyLocals(instruction);
        require(instruction.detail.kind() == detailOf(instruction.op),
                "the detail is of another kind");
        if (!fault_) fault_ = verifyTypes(types_, function_, instruction, signatureOf_);
        if (fault_) return format("b{0}: {1}: {2}", id.index, opName(instruction.op), fault_);
      }
      if (fault_) return format("b{0}: {1}", id.index, fault_);
      for (BlockId successor : block.successors()) isEntered_[successor] = true;
    }
    return verifyOwnership(types_, function_);
  }

private:
  void require(bool condition, const char* fault) {
    if (!condition && !fault_) fault_ = fault;
  }

  void verifyLocals(const Instruction& instruction) {
    if (instruction.op == Op::Init) isDefined_[instruction.place.base] = true;
    forEachUse(instruction,
               [&](LocalId id) { require(isDefined_[id], "a local has no value yet"); });
    if (!instruction.result) return;
    require(!isDefined_[instruction.result], "a temporary is assigned twice");
    isDefined_[instruction.result] = true;
  }

  Types& types_;
  const Function& function_;
  const Body& body_;
  llvm::function_ref<Signature(const Callee&)> signatureOf_;
  IdVector<LocalId, bool> isDefined_;
  IdVector<BlockId, bool> isEntered_;
  const char* fault_ = nullptr;
};

} // namespace

std::optional<std::string> verify(Types& types, const Function& function,
                                  llvm::function_ref<Signature(const Callee&)> signatureOf) {
  return Verifier(types, function, signatureOf).run();
}

} // namespace glen::ir
