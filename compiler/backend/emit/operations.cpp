#include "backend/emit/operations.h"

namespace glen::backend {
namespace {

using llvm::Instruction;
using lower::BinaryOp;

Instruction::BinaryOps opcodeOf(BinaryOp op) {
  switch (op) {
    case BinaryOp::Add: return Instruction::Add;
    case BinaryOp::Subtract: return Instruction::Sub;
    case BinaryOp::Multiply: return Instruction::Mul;
    case BinaryOp::DivideSigned: return Instruction::SDiv;
    case BinaryOp::DivideUnsigned: return Instruction::UDiv;
    case BinaryOp::RemainderSigned: return Instruction::SRem;
    case BinaryOp::RemainderUnsigned: return Instruction::URem;
    case BinaryOp::And: return Instruction::And;
    case BinaryOp::Or: return Instruction::Or;
    case BinaryOp::Xor: return Instruction::Xor;
    case BinaryOp::ShiftLeft: return Instruction::Shl;
    case BinaryOp::ShiftRightSigned: return Instruction::AShr;
    case BinaryOp::ShiftRightUnsigned: return Instruction::LShr;
    case BinaryOp::FloatAdd: return Instruction::FAdd;
    case BinaryOp::FloatSubtract: return Instruction::FSub;
    case BinaryOp::FloatMultiply: return Instruction::FMul;
    case BinaryOp::FloatDivide: return Instruction::FDiv;
    case BinaryOp::FloatRemainder: return Instruction::FRem;
  }
  llvm_unreachable("every operator is handled");
}

} // namespace

llvm::Value* createBinary(llvm::IRBuilderBase& builder, const lower::Binary& binary,
                          llvm::Value* left, llvm::Value* right) {
  llvm::Value* result = builder.CreateBinOp(opcodeOf(binary.op), left, right);
  if (auto* made = llvm::dyn_cast<Instruction>(result)) {
    if (binary.noWrap.asUnsigned) made->setHasNoUnsignedWrap();
    if (binary.noWrap.asSigned) made->setHasNoSignedWrap();
  }
  return result;
}

llvm::CmpInst::Predicate predicateOf(lower::Comparison comparison) {
  using llvm::CmpInst;
  using lower::Comparison;
  switch (comparison) {
    case Comparison::Equal: return CmpInst::ICMP_EQ;
    case Comparison::NotEqual: return CmpInst::ICMP_NE;
    case Comparison::LessSigned: return CmpInst::ICMP_SLT;
    case Comparison::LessOrEqualSigned: return CmpInst::ICMP_SLE;
    case Comparison::GreaterSigned: return CmpInst::ICMP_SGT;
    case Comparison::GreaterOrEqualSigned: return CmpInst::ICMP_SGE;
    case Comparison::LessUnsigned: return CmpInst::ICMP_ULT;
    case Comparison::LessOrEqualUnsigned: return CmpInst::ICMP_ULE;
    case Comparison::GreaterUnsigned: return CmpInst::ICMP_UGT;
    case Comparison::GreaterOrEqualUnsigned: return CmpInst::ICMP_UGE;
    case Comparison::FloatEqual: return CmpInst::FCMP_OEQ;
    case Comparison::FloatNotEqual: return CmpInst::FCMP_UNE;
    case Comparison::FloatLess: return CmpInst::FCMP_OLT;
    case Comparison::FloatLessOrEqual: return CmpInst::FCMP_OLE;
    case Comparison::FloatGreater: return CmpInst::FCMP_OGT;
    case Comparison::FloatGreaterOrEqual: return CmpInst::FCMP_OGE;
  }
  llvm_unreachable("every comparison is handled");
}

llvm::Value* createCast(llvm::IRBuilderBase& builder, lower::CastKind kind, llvm::Value* value,
                        llvm::Type* type) {
  using lower::CastKind;
  switch (kind) {
    case CastKind::Truncate: return builder.CreateTrunc(value, type);
    case CastKind::TruncateExactly: return builder.CreateTrunc(value, type, "", /*IsNUW=*/true);
    case CastKind::ZeroExtend: return builder.CreateZExt(value, type);
    case CastKind::ExtendNotNegative: return builder.CreateZExt(value, type, "", /*IsNonNeg=*/true);
    case CastKind::SignExtend: return builder.CreateSExt(value, type);
    case CastKind::ResizeFloat: return builder.CreateFPCast(value, type);
    case CastKind::FloatToSigned:
      return builder.CreateIntrinsic(type, llvm::Intrinsic::fptosi_sat, value);
    case CastKind::FloatToUnsigned:
      return builder.CreateIntrinsic(type, llvm::Intrinsic::fptoui_sat, value);
    case CastKind::SignedToFloat: return builder.CreateSIToFP(value, type);
    case CastKind::UnsignedToFloat: return builder.CreateUIToFP(value, type);
    case CastKind::Reinterpret: return builder.CreateBitOrPointerCast(value, type);
  }
  llvm_unreachable("every cast is handled");
}

llvm::Value* createIntrinsic(llvm::IRBuilderBase& builder, lower::IntrinsicKind kind,
                             llvm::Type* type, llvm::Value* first, llvm::Value* second) {
  namespace intrinsic = llvm::Intrinsic;
  using Kind = lower::IntrinsicKind;
  auto unary = [&](intrinsic::ID id) { return builder.CreateUnaryIntrinsic(id, first); };
  // The flag says whether the least or the zero operand gives poison.
  auto total = [&](intrinsic::ID id) {
    return builder.CreateBinaryIntrinsic(id, first, builder.getFalse());
  };
  auto overflows = [&](intrinsic::ID id) {
    return builder.CreateExtractValue(builder.CreateBinaryIntrinsic(id, first, second), 1);
  };
  switch (kind) {
    case Kind::FloatNegate: return builder.CreateFNeg(first);
    case Kind::FloatAbs: return unary(intrinsic::fabs);
    case Kind::Sqrt: return unary(intrinsic::sqrt);
    case Kind::Floor: return unary(intrinsic::floor);
    case Kind::Ceil: return unary(intrinsic::ceil);
    case Kind::Round: return unary(intrinsic::round);
    case Kind::Trunc: return unary(intrinsic::trunc);
    case Kind::Popcount: return unary(intrinsic::ctpop);
    case Kind::Abs: return total(intrinsic::abs);
    case Kind::LeadingZeros: return total(intrinsic::ctlz);
    case Kind::TrailingZeros: return total(intrinsic::cttz);
    case Kind::MaxSigned: return builder.CreateBinaryIntrinsic(intrinsic::smax, first, second);
    case Kind::RotateLeft:
      return builder.CreateIntrinsic(type, intrinsic::fshl, {first, first, second});
    case Kind::AddOverflowsSigned: return overflows(intrinsic::sadd_with_overflow);
    case Kind::AddOverflowsUnsigned: return overflows(intrinsic::uadd_with_overflow);
    case Kind::SubtractOverflowsSigned: return overflows(intrinsic::ssub_with_overflow);
    case Kind::SubtractOverflowsUnsigned: return overflows(intrinsic::usub_with_overflow);
    case Kind::MultiplyOverflowsSigned: return overflows(intrinsic::smul_with_overflow);
    case Kind::MultiplyOverflowsUnsigned: return overflows(intrinsic::umul_with_overflow);
    case Kind::Splat:
      return builder.CreateVectorSplat(llvm::cast<llvm::VectorType>(type)->getElementCount(),
                                       first);
    case Kind::SumLanes:
      return type->isIntegerTy()
                 ? builder.CreateAddReduce(first)
                 : builder.CreateFAddReduce(llvm::ConstantFP::getNegativeZero(type), first);
    case Kind::AllLanes: return builder.CreateAndReduce(first);
    case Kind::Freeze: return builder.CreateFreeze(first);
    case Kind::StackPointer: return builder.CreateStackSave();
    case Kind::RestoreStack: return builder.CreateStackRestore(first);
    case Kind::ThreadState: return builder.CreateThreadLocalAddress(first);
    case Kind::Prefetch:
      return builder.CreateIntrinsic(intrinsic::prefetch, {first->getType()},
                                     {first, /*rw=*/builder.getInt32(0),
                                      /*locality=*/builder.getInt32(3),
                                      /*isData=*/builder.getInt32(1)});
    case Kind::Barrier:
      return builder.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent,
                                 llvm::SyncScope::SingleThread);
  }
  llvm_unreachable("every intrinsic is handled");
}

} // namespace glen::backend
