// Virtual functions. The whole program is known, so each is a choice among direct calls, which can
// be inlined.
#include "codegen/emitter.h"
#include "runtime/abi.h"

namespace glen::codegen {
namespace {

using ir::Op;

/// In arithmetic instructions, all told: less than one mispredicted branch takes.
constexpr unsigned MostSpeculatedCost = 40;
/// What choosing an override's object and keeping its result add to it.
constexpr unsigned CostOfCase = 4;
constexpr unsigned CostOfDivision = 8;
constexpr uint64_t MostResultSlots = 64;
constexpr unsigned TooCostly = MostSpeculatedCost + 1;

class DispatchEmitter : Emitter {
public:
  DispatchEmitter(ModuleEmitter& module, const mono::Instance& method, llvm::Function& function)
      : Emitter(module, function), method_(method),
        arguments_(llvm::make_pointer_range(function.args())) {
    llvm::Argument* next =
        function.arg_begin() + (module.returnsInMemory(method.signature.result.id) ? 1 : 0);
    for (const ir::Parameter& parameter :
         ArrayRef(method.signature.parameters).take_front(method.virtualParameter))
      takeParameter(next, parameter.type.id);
    self_ = next;
    llvm::copy_if(method.targets, std::back_inserter(targets_),
                  [&](auto target) { return module.source.constructed.contains(target.first); });
  }

  void run() {
    llvm::Value* typeId = loadHidden(cellOf(self_), Hidden::TypeId);
    isWorthSpeculating() ? callAll(typeId) : callOne(typeId);
  }

private:
  void callOne(llvm::Value* typeId) {
    llvm::BasicBlock* never = addBlock("never");
    llvm::SwitchInst* choice = builder.CreateSwitch(typeId, never);
    for (auto [type, override] : targets_) {
      builder.SetInsertPoint(addBlock("override"));
      choice->addCase(typeIdOf(type), builder.GetInsertBlock());
      llvm::Value* result = builder.CreateCall(module.functionOf(override), arguments_);
      builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
    }
    builder.SetInsertPoint(never);
    builder.CreateUnreachable();
  }

  /// Runs every override, the wrong ones on an object of zeros, and picks the right result. It
  /// picks from memory, since x86 would choose between floats with a branch.
  void callAll(llvm::Value* typeId) {
    ir::TypeId resultType = method_.signature.result.id;
    const mono::Layout& layout = module.layouts.of(resultType);
    auto [least, count] = typeIdRange();
    llvm::Value* results = addStackBytes(layout.size * count, layout.alignment);
    for (auto [type, override] : targets_) {
      arguments_[self_->getArgNo()] = choose(builder.CreateICmpEQ(typeId, typeIdOf(type)), self_,
                                             module.zeroCell(module.layouts.cellOf(type).size));
      uint64_t position = typeIdOf(type)->getZExtValue() - least;
      store({builder.CreateCall(module.functionOf(override), arguments_)},
            {offsetBy(results, position * layout.size), resultType});
    }
    llvm::Value* position = builder.CreateSub(builder.CreateZExt(typeId, builder.getInt64Ty()),
                                              builder.getInt64(least));
    returnValue(load({elementAt(results, resultType, position), resultType}), resultType);
  }

  /// The least type id among the targets, and how many ids lie from there to the greatest.
  std::pair<uint64_t, uint64_t> typeIdRange() {
    auto [least, greatest] = std::ranges::minmax(llvm::map_to_vector(
        targets_, [&](auto target) { return typeIdOf(target.first)->getZExtValue(); }));
    return {least, greatest - least + 1};
  }

  llvm::Value* choose(llvm::Value* condition, llvm::Value* ifTrue, llvm::Value* ifFalse) {
    auto* select = llvm::cast<llvm::Instruction>(builder.CreateSelect(condition, ifTrue, ifFalse));
    select->setMetadata(llvm::LLVMContext::MD_unpredictable,
                        llvm::MDBuilder(module.context).createUnpredictable());
    return select;
  }

  bool isScalar(ir::TypeId type) const { return types[type].isNumberOrBool(); }

  /// The types in a collection are often too mixed for the processor to foresee.
  bool isWorthSpeculating() {
    const auto& parameters = method_.signature.parameters;
    auto isPlain = [&](const ir::Parameter& parameter) { return isScalar(parameter.type.id); };
    if (!module.options.optimizes || targets_.size() < 2 ||
        !isScalar(method_.signature.result.id) ||
        !types.isReference(parameters[method_.virtualParameter].type.id) ||
        std::cmp_not_equal(llvm::count_if(parameters, isPlain), parameters.size() - 1))
      return false;
    unsigned cost = 0;
    for (auto [type, override] : targets_) {
      if (module.layouts.cellOf(type).size > abi::LargestInlineCell) return false;
      cost += CostOfCase + costOf(override, /*mayCall=*/true);
      if (cost > MostSpeculatedCost) return false;
    }
    return typeIdRange().second <= MostResultSlots;
  }

  /// `TooCostly` unless the function only computes with numbers that are its object's own fields.
  /// A bridge may call its override.
  unsigned costOf(ir::FunctionId id, bool mayCall) {
    const mono::Instance& callee = module.source.functions[id];
    if (!callee.body || callee.body->blocks.size() > 1 || callee.inlining == ir::Inlining::Never)
      return TooCostly;
    unsigned cost = 0;
    for (const ir::Instruction& instruction : callee.body->blocks[ir::BlockId(0)].instructions) {
      cost += instruction.op == Op::Call && mayCall
                  ? costOf(instruction.callee->function, /*mayCall=*/false)
                  : costOf(instruction, *callee.body);
      if (cost >= TooCostly) return TooCostly;
    }
    return cost;
  }

  unsigned costOf(const ir::Instruction& instruction, const ir::Body& body) {
    ir::TypeId result = instruction.result ? body.locals[instruction.result].type : ir::VoidType;
    switch (instruction.op) {
      case Op::Constant: return isScalar(result) || result == ir::VoidType ? 0 : TooCostly;
      case Op::Init:
      case Op::Downcast:
      case Op::Return: return 0;
      case Op::Read:
        if (instruction.place.isLocal()) return 0;
        return isScalar(result) ? 1 : TooCostly;
      case Op::Convert: return 1;
      case Op::Compute:
        if (instruction.operation == ir::Operation::Divide && types[result].isFloat())
          return CostOfDivision;
        return llvm::is_contained({ir::Operation::Divide, ir::Operation::Remainder},
                                  instruction.operation)
                   ? TooCostly
                   : 1;
      default: return TooCostly;
    }
  }

  const mono::Instance& method_;
  SmallVector<llvm::Value*> arguments_;
  llvm::Argument* self_ = nullptr;
  /// The structs that are ever made, each with its override.
  SmallVector<std::pair<ir::TypeId, ir::FunctionId>> targets_;
};

} // namespace

void defineDispatch(ModuleEmitter& module, const mono::Instance& method, llvm::Function& function) {
  DispatchEmitter(module, method, function).run();
}

} // namespace glen::codegen
