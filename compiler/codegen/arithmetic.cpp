// Operators and conversions. Integers wrap, and floats are never fused or reassociated.
#include "codegen/function_emitter.h"

namespace glen::codegen {
namespace {

using ir::Operation;
using Predicate = llvm::CmpInst::Predicate;

Predicate predicateOf(Operation comparison, const ir::Type& type) {
  static constexpr Predicate floats[] = {Predicate::FCMP_OLT, Predicate::FCMP_OLE,
                                         Predicate::FCMP_OGT, Predicate::FCMP_OGE,
                                         Predicate::FCMP_OEQ, Predicate::FCMP_UNE};
  static constexpr Predicate integers[] = {Predicate::ICMP_ULT, Predicate::ICMP_ULE,
                                           Predicate::ICMP_UGT, Predicate::ICMP_UGE,
                                           Predicate::ICMP_EQ,  Predicate::ICMP_NE};
  size_t index = static_cast<size_t>(comparison) - static_cast<size_t>(Operation::Less);
  if (type.isFloat()) return floats[index];
  return type.isSigned() ? llvm::ICmpInst::getSignedPredicate(integers[index]) : integers[index];
}

} // namespace

const ir::Type& FunctionEmitter::laneOf(ir::TypeId type) const {
  return types[types.is(type, ir::TypeKind::Simd) ? types[type].element() : type];
}

llvm::Value* FunctionEmitter::emitCompute(const ir::Instruction& instruction) {
  const ir::Type& type = laneOf(typeOf(instruction.operands.front()));
  llvm::Value* left = scalarOf(instruction.operands.front());
  llvm::Value* right =
      instruction.operands.size() == 2 ? scalarOf(instruction.operands[1]) : nullptr;
  bool isFloat = type.isFloat();
  switch (instruction.operation) {
    case Operation::Add:
      return isFloat ? builder.CreateFAdd(left, right) : builder.CreateAdd(left, right);
    case Operation::Subtract:
      return isFloat ? builder.CreateFSub(left, right) : builder.CreateSub(left, right);
    case Operation::Multiply:
      return isFloat ? builder.CreateFMul(left, right) : builder.CreateMul(left, right);
    case Operation::Divide:
      return isFloat ? builder.CreateFDiv(left, right)
                     : emitDivision(instruction, left, right, type.isSigned());
    case Operation::Remainder:
      return isFloat ? builder.CreateFRem(left, right)
                     : emitDivision(instruction, left, right, type.isSigned());
    case Operation::And: return builder.CreateAnd(left, right);
    case Operation::Or: return builder.CreateOr(left, right);
    case Operation::Xor: return builder.CreateXor(left, right);
    case Operation::ShiftLeft: return builder.CreateShl(left, shiftCount(right, left->getType()));
    case Operation::ShiftRight:
      return builder.CreateBinOp(type.isSigned() ? llvm::Instruction::AShr
                                                 : llvm::Instruction::LShr,
                                 left, shiftCount(right, left->getType()));
    case Operation::Complement: return builder.CreateNot(left);
    case Operation::Negate: return isFloat ? builder.CreateFNeg(left) : builder.CreateNeg(left);
    case Operation::Increment:
      return builder.CreateAdd(left, llvm::ConstantInt::get(left->getType(), 1), "",
                               !type.isSigned(), type.isSigned());
    default: return builder.CreateCmp(predicateOf(instruction.operation, type), left, right);
  }
}

/// The count, of any integer type, modulo the width of what is shifted.
llvm::Value* FunctionEmitter::shiftCount(llvm::Value* count, llvm::Type* shifted) {
  auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(shifted);
  if (vector && !count->getType()->isVectorTy())
    count = builder.CreateVectorSplat(vector->getNumElements(), count);
  return builder.CreateAnd(builder.CreateZExtOrTrunc(count, shifted),
                           shifted->getScalarSizeInBits() - 1);
}

llvm::Value* FunctionEmitter::emitDivision(const ir::Instruction& instruction, llvm::Value* left,
                                           llvm::Value* right, bool isSigned) {
  llvm::Type* type = left->getType();
  llvm::Value* isNonZero = builder.CreateIsNotNull(right);
  trapUnless(type->isVectorTy() ? builder.CreateAndReduce(isNonZero) : isNonZero,
             Runtime::TrapDivision, siteOf(instruction));
  bool isQuotient = instruction.operation == Operation::Divide;
  if (!isSigned)
    return isQuotient ? builder.CreateUDiv(left, right) : builder.CreateURem(left, right);

  // The least integer over -1 wraps to itself with no remainder, just as it does over 1.
  llvm::Value* overflows = builder.CreateICmpEQ(right, llvm::Constant::getAllOnesValue(type));
  if (overflows != builder.getFalse()) {
    if (isQuotient)
      overflows = builder.CreateAnd(
          overflows, builder.CreateICmpEQ(
                         left, llvm::ConstantInt::get(type, llvm::APInt::getSignedMinValue(
                                                                type->getScalarSizeInBits()))));
    right = builder.CreateSelect(overflows, llvm::ConstantInt::get(type, 1), right);
  }
  return isQuotient ? builder.CreateSDiv(left, right) : builder.CreateSRem(left, right);
}

llvm::Value* FunctionEmitter::convert(llvm::Value* value, ir::TypeId from, ir::TypeId to) {
  llvm::Type* type = module.representations.scalarType(to);
  if (types[from].isFloat() && types[to].isFloat()) return builder.CreateFPCast(value, type);
  if (types[from].isFloat())
    return builder.CreateIntrinsic(
        type, types[to].isSigned() ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat,
        value);
  if (!types[to].isFloat()) return builder.CreateIntCast(value, type, types[from].isSigned());
  return types[from].isSigned() ? builder.CreateSIToFP(value, type)
                                : builder.CreateUIToFP(value, type);
}

} // namespace glen::codegen
