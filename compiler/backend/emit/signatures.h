// The LLVM types and attributes of lowered scalars and functions.
#pragma once

#include "backend/llvm.h"
#include "lower/module.h"

namespace glen::backend {

llvm::Type* typeOf(llvm::LLVMContext& context, lower::Scalar scalar);
llvm::Type* bytesType(llvm::LLVMContext& context, uint64_t count);
/// Several results come back as one struct.
llvm::FunctionType* typeOf(llvm::LLVMContext& context, const lower::Function& function);
/// All that a caller may know of the function without seeing its body.
llvm::AttributeList attributesOf(llvm::LLVMContext& context, const lower::Function& function);
/// The values of an `I32` that is not negative.
llvm::ConstantRange notNegative();

} // namespace glen::backend
