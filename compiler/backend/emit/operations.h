// The LLVM instruction for each kind of arithmetic in lower/operations.def.
#pragma once

#include "backend/llvm.h"
#include "lower/instructions.h"

namespace glen::backend {

llvm::Value* createBinary(llvm::IRBuilderBase& builder, const lower::Binary& binary,
                          llvm::Value* left, llvm::Value* right);
llvm::CmpInst::Predicate predicateOf(lower::Comparison comparison);
llvm::Value* createCast(llvm::IRBuilderBase& builder, lower::CastKind kind, llvm::Value* value,
                        llvm::Type* type);
/// An operand that the intrinsic does not take is null.
llvm::Value* createIntrinsic(llvm::IRBuilderBase& builder, lower::IntrinsicKind kind,
                             llvm::Type* type, llvm::Value* first, llvm::Value* second);

} // namespace glen::backend
