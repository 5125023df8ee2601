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
        require((instruction.op >= Op::Jump) == (&instruction == &block.terminator()),
                "a terminator must end its block");
        verifyLocals(instruction);
        if (!fault_) verifyTypes(instruction);
        if (fault_) return format("b{0}: {1}: {2}", id.index, opName(instruction.op), fault_);
      }
      if (fault_) return format("b{0}: {1}", id.index, fault_);
      for (BlockId successor : block.successors()) isEntered_[successor] = true;
    }
    return std::nullopt;
  }

private:
  void require(bool condition, const char* fault) {
    if (!condition && !fault_) fault_ = fault;
  }

  TypeId typeOf(LocalId id) const { return body_.locals[id].type; }

  void verifyLocals(const Instruction& instruction) {
    if (instruction.op == Op::Init) isDefined_[instruction.place.base] = true;
    forEachUse(instruction,
               [&](LocalId id) { require(isDefined_[id], "a local has no value yet"); });
    if (!instruction.result) return;
    require(!isDefined_[instruction.result], "a temporary is assigned twice");
    isDefined_[instruction.result] = true;
  }

  void verifyTypes(const Instruction& instruction) {
    TypeId place = instruction.place.base ? types_.typeOf(instruction.place, body_) : TypeId();
    TypeId first = instruction.operands.empty() ? TypeId() : typeOf(instruction.operands.front());
    TypeId result = instruction.result ? typeOf(instruction.result) : TypeId();
    switch (instruction.op) {
      case Op::Read: return require(result == types_.borrow(place), "the result is not a borrow");
      case Op::Move:
      case Op::Take: return require(result == place, "the result differs from the place");
      case Op::Init:
      case Op::Assign:
      case Op::Exchange: return require(first == place, "the value differs from the place");
      case Op::Branch: return require(first == BoolType, "the condition is not a bool");
      case Op::Return:
        return require(first == function_.signature.result.id,
                       "the value is not of the result type");
      case Op::Call: return verifyCall(instruction);
      default: return;
    }
  }

  void verifyCall(const Instruction& call) {
    Signature signature = signatureOf_(*call.callee);
    require(signature.parameters.size() == call.operands.size(), "wrong number of arguments");
    for (auto [parameter, operand] : llvm::zip(signature.parameters, call.operands))
      require(parameter.type.id == typeOf(operand), "an argument differs from its parameter");
    require(signature.result.id == typeOf(call.result), "the result differs from the callee's");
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
