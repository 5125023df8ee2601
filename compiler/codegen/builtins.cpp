// The operations of stdlib/core/builtins.glen.
#include "codegen/function_emitter.h"

namespace glen::codegen {

using ir::Builtin;
using ir::TypeId;

/// builtins.def lists each family together.
Value FunctionEmitter::emitBuiltin(const ir::Instruction& call, const mono::Instance& callee) {
  auto argument = [&](size_t index) { return scalarOf(call.operands[index]); };
  switch (callee.builtin) {
    case Builtin::Panic: {
      Value text = valueOf(call.operands[0]);
      llvm::Value* extent =
          builder.CreateOr(widenIndex(text[1]), builder.CreateShl(widenIndex(text[2]), 32));
      callRuntime(Runtime::TrapPanic, {text[0], extent, siteOf(call)});
      return {};
    }
    case Builtin::TrapMissingKey: callRuntime(Runtime::TrapMissingKey, siteOf(call)); return {};
    case Builtin::CheckIndex: checkIndex(call.operands[0], argument(1), siteOf(call)); return {};
    case Builtin::CheckSlice:
      checkSlice(argument(0), argument(1), argument(2), siteOf(call));
      return {};
    case Builtin::CheckSize: checkSize(argument(0), siteOf(call)); return {};
    case Builtin::Length: return {lengthOf(call.operands[0])};
    case Builtin::ParallelFor: emitParallelFor(call, callee); return {};
    default: break;
  }
  if (callee.builtin <= Builtin::Share) return emitArrayBuiltin(call, callee);
  if (callee.builtin <= Builtin::Strengthen) return emitViewBuiltin(call, callee);
  if (callee.builtin <= Builtin::IsTrivial) return emitMemoryBuiltin(call, callee);
  if (callee.builtin <= Builtin::IsSigned) return {emitNumberBuiltin(call, callee)};
  return emitVectorBuiltin(call, callee);
}

/// Neither comparison can wrap: a negative start or count is a huge unsigned one.
void FunctionEmitter::checkSlice(llvm::Value* start, llvm::Value* count, llvm::Value* length,
                                 llvm::Value* site) {
  auto arguments = [&] {
    return Value{builder.CreateSExt(start, builder.getInt64Ty()),
                 builder.CreateSExt(count, builder.getInt64Ty()), length};
  };
  trapUnless(builder.CreateICmpULE(start, length), Runtime::TrapSlice, site, arguments);
  trapUnless(builder.CreateICmpULE(
                 count, builder.CreateSub(length, start, "", /*HasNUW=*/true, /*HasNSW=*/true)),
             Runtime::TrapSlice, site, arguments);
}

void FunctionEmitter::checkSize(llvm::Value* size, llvm::Value* site) {
  trapUnless(builder.CreateIsNotNeg(size), Runtime::TrapNegativeSize, site,
             [&] { return Value{size}; });
}

Value FunctionEmitter::emitArrayBuiltin(const ir::Instruction& call, const mono::Instance& callee) {
  TypeId element = callee.typeArguments.front();
  llvm::Value* first = scalarOf(call.operands[0]);
  if (callee.builtin == Builtin::NewArray) {
    checkSize(first, siteOf(call));
    llvm::Value* cell = callRuntime(Runtime::AllocateArray,
                                    {first, builder.getInt32(module.layouts.of(element).size)});
    // The runtime has set these, but LLVM cannot see that.
    llvm::Value* array = referenceTo(cell);
    storeHidden(cellOf(array), Hidden::Length, builder.getInt32(0));
    storeHidden(cellOf(array), Hidden::Capacity, first);
    return {array};
  }
  llvm::Value* cell = cellOf(first);
  auto elementAddress = [&](llvm::Value* index) {
    return Address{.pointer = elementAt(elementsOf(cell), element, widenIndex(index)),
                   .type = element,
                   .container = {types.unborrowed(typeOf(call.operands[0]))},
                   .isTyped = true};
  };
  switch (callee.builtin) {
    case Builtin::Capacity: return {loadHidden(cell, Hidden::Capacity)};
    case Builtin::Push:
    case Builtin::PushUnchecked: {
      llvm::Value* length = loadHidden(cell, Hidden::Length);
      if (callee.builtin == Builtin::Push) {
        llvm::Value* capacity = loadHidden(cell, Hidden::Capacity);
        trapUnless(builder.CreateICmpULT(length, capacity), Runtime::TrapFull, siteOf(call),
                   [&] { return Value{capacity}; });
      }
      store(valueOf(call.operands[1]), elementAddress(length));
      storeHidden(
          cell, Hidden::Length,
          builder.CreateAdd(length, builder.getInt32(1), "", /*HasNUW=*/true, /*HasNSW=*/true));
      return {};
    }
    case Builtin::Pop: {
      llvm::Value* length = loadHidden(cell, Hidden::Length);
      trapUnless(builder.CreateIsNotNull(length), Runtime::TrapEmpty, siteOf(call));
      llvm::Value* last = builder.CreateNSWSub(length, builder.getInt32(1));
      storeHidden(cell, Hidden::Length, last);
      return load(elementAddress(last));
    }
    case Builtin::Share: storeHidden(cell, Hidden::Count, builder.getInt32(1)); return {cell};
    default: storeHidden(cell, Hidden::Length, scalarOf(call.operands[1])); return {};
  }
}

Value FunctionEmitter::emitViewBuiltin(const ir::Instruction& call, const mono::Instance& callee) {
  Value view = valueOf(call.operands[0]);
  auto argument = [&](size_t index) { return scalarOf(call.operands[index]); };
  TypeId element = callee.typeArguments.empty() ? TypeId() : callee.typeArguments.front();
  switch (callee.builtin) {
    case Builtin::Slice:
      checkSlice(argument(1), argument(2), view[2], siteOf(call));
      return {elementAt(view[0], element, widenIndex(argument(1))), view[1], argument(2)};
    case Builtin::Substring:
      checkSlice(argument(1), argument(2), view[2], siteOf(call));
      retain(view, ir::StrType);
      return {view[0],
              builder.CreateAdd(view[1], argument(1), "", /*HasNUW=*/true, /*HasNSW=*/true),
              argument(2)};
    case Builtin::SpanOfRef: return {view[0], view[1], builder.getInt32(1)};
    case Builtin::SpanOfPointer:
      checkSize(argument(1), siteOf(call));
      return {view[0], module.eternalGuard(), argument(1)};
    case Builtin::ViewAddress: return {view[0]};
    case Builtin::UnsafeStart: return {view[0], view[1]};
    case Builtin::UnsafeAdd:
      return {elementAt(view[0], element, builder.CreateSExt(argument(1), builder.getInt64Ty())),
              view[1]};
    case Builtin::Swap: {
      Address left{.pointer = view[0], .type = element, .isTyped = true};
      Address right{.pointer = argument(1), .type = element, .isTyped = true};
      Value first = load(left);
      store(load(right), left);
      store(first, right);
      return {};
    }
    case Builtin::IsLive:
      return {isLive(view, typeOf(call.operands[0]), frozenScopesOf(call.operands[0]))};
    // Generic code can name a weak reference to what is not an object, but can never make one.
    default: return types.isObject(element) ? view : peek(addStackSlot(typeOf(call.result)));
  }
}

Value FunctionEmitter::emitMemoryBuiltin(const ir::Instruction& call,
                                         const mono::Instance& callee) {
  TypeId type = callee.typeArguments.front();
  auto argument = [&](size_t index) { return scalarOf(call.operands[index]); };
  auto raw = [&] { return Address{.pointer = argument(0), .type = type, .isPacked = true}; };
  switch (callee.builtin) {
    case Builtin::SizeOf: return {builder.getInt32(module.layouts.of(type).size)};
    case Builtin::AlignOf: return {builder.getInt32(module.layouts.of(type).alignment)};
    case Builtin::Offset:
      return {elementAt(argument(0), type,
                        convert(argument(1), typeOf(call.operands[1]), ir::I64Type),
                        /*isInBounds=*/false)};
    case Builtin::Reinterpret:
      return {builder.CreateBitOrPointerCast(
          argument(0), module.representations.of(typeOf(call.result)).leaves.front().type)};
    case Builtin::TakeAt: return load(raw());
    case Builtin::InitAt: store(valueOf(call.operands[1]), raw()); return {};
    case Builtin::MoveMemory:
      builder.CreateMemMove(argument(0), llvm::Align(), argument(1), llvm::Align(),
                            builder.CreateNUWMul(widenIndex(argument(2)),
                                                 builder.getInt64(module.layouts.of(type).size)));
      return {};
    case Builtin::Uninitialized: return peek(addStackSlot(type));
    case Builtin::IsTrivial: return {builder.getInt1(!types.needsDrop(type))};
    default: return {};
  }
}

llvm::Value* FunctionEmitter::emitNumberBuiltin(const ir::Instruction& call,
                                                const mono::Instance& callee) {
  const ir::Type& type =
      types[callee.typeArguments.empty() ? ir::U64Type : callee.typeArguments.front()];
  if (callee.builtin == Builtin::IsSigned)
    return builder.getInt1(type.isSigned() || type.isFloat());
  llvm::Value* x = scalarOf(call.operands.front());
  llvm::Value* y = scalarOf(call.operands.back());
  auto asInt = [&](llvm::Value* count) {
    return builder.CreateZExtOrTrunc(count, builder.getInt32Ty());
  };
  auto overflows = [&](llvm::Intrinsic::ID ifSigned, llvm::Intrinsic::ID ifUnsigned) {
    return builder.CreateExtractValue(
        builder.CreateBinaryIntrinsic(type.isSigned() ? ifSigned : ifUnsigned, x, y), 1);
  };
  switch (callee.builtin) {
    case Builtin::Sqrt: return builder.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, x);
    case Builtin::Floor: return builder.CreateUnaryIntrinsic(llvm::Intrinsic::floor, x);
    case Builtin::Ceil: return builder.CreateUnaryIntrinsic(llvm::Intrinsic::ceil, x);
    case Builtin::Round: return builder.CreateUnaryIntrinsic(llvm::Intrinsic::round, x);
    case Builtin::Trunc: return builder.CreateUnaryIntrinsic(llvm::Intrinsic::trunc, x);
    case Builtin::Abs:
      if (type.isFloat()) return builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x);
      return type.isSigned()
                 ? builder.CreateBinaryIntrinsic(llvm::Intrinsic::abs, x, builder.getFalse())
                 : x;
    case Builtin::Popcount: return asInt(builder.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, x));
    case Builtin::LeadingZeros:
      return asInt(builder.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, x, builder.getFalse()));
    case Builtin::TrailingZeros:
      return asInt(builder.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, x, builder.getFalse()));
    case Builtin::RotateLeft:
      return builder.CreateIntrinsic(x->getType(), llvm::Intrinsic::fshl,
                                     {x, x, shiftCount(y, x->getType())});
    case Builtin::AddOverflows:
      return overflows(llvm::Intrinsic::sadd_with_overflow, llvm::Intrinsic::uadd_with_overflow);
    case Builtin::SubOverflows:
      return overflows(llvm::Intrinsic::ssub_with_overflow, llvm::Intrinsic::usub_with_overflow);
    case Builtin::MulOverflows:
      return overflows(llvm::Intrinsic::smul_with_overflow, llvm::Intrinsic::umul_with_overflow);
    default: {
      llvm::Value* product = builder.CreateNUWMul(builder.CreateZExt(x, builder.getInt128Ty()),
                                                  builder.CreateZExt(y, builder.getInt128Ty()));
      return builder.CreateTrunc(builder.CreateLShr(product, 64), builder.getInt64Ty());
    }
  }
}

Value FunctionEmitter::emitVectorBuiltin(const ir::Instruction& call,
                                         const mono::Instance& callee) {
  auto argument = [&](size_t index) { return scalarOf(call.operands[index]); };
  uint32_t lanes = types[callee.typeArguments.back()].payload;
  auto vectorAt = [&](size_t span, TypeId type) {
    return Address{
        .pointer = elementAt(argument(span), types[type].element(), widenIndex(argument(span + 1))),
        .type = type,
        .isTyped = true,
        .isPacked = true,
        .frozenIn = frozenScopesOf(call.operands[span])};
  };
  switch (callee.builtin) {
    case Builtin::SimdSplat: return {builder.CreateVectorSplat(lanes, argument(0))};
    case Builtin::SimdSum: {
      llvm::Type* lane = argument(0)->getType()->getScalarType();
      return {lane->isIntegerTy()
                  ? builder.CreateAddReduce(argument(0))
                  : builder.CreateFAddReduce(llvm::ConstantFP::getNegativeZero(lane), argument(0))};
    }
    case Builtin::SimdSelect: return {builder.CreateSelect(argument(0), argument(1), argument(2))};
    case Builtin::SimdBits:
      return {builder.CreateZExt(builder.CreateBitCast(argument(0), builder.getIntNTy(lanes)),
                                 builder.getInt64Ty())};
    case Builtin::SimdLoad: return load(vectorAt(0, typeOf(call.result)));
    default: store(valueOf(call.operands[0]), vectorAt(1, typeOf(call.operands[0]))); return {};
  }
}

void FunctionEmitter::emitParallelFor(const ir::Instruction& call, const mono::Instance& callee) {
  TypeId body = typeOf(call.operands[1]);
  llvm::Type* int32 = builder.getInt32Ty();
  llvm::Function* rounds = module.addFunction(
      llvm::FunctionType::get(builder.getVoidTy(), {module.pointer, int32, int32, int32}, false),
      function.getName() + "#rounds");
  Emitter worker(module, *rounds);
  worker.call(callee.targets.front().second,
              {worker.peek({rounds->getArg(0), body}), {rounds->getArg(1)}, {rounds->getArg(2)}},
              rounds->getArg(3));

  worker.builder.CreateRetVoid();
  callRuntime(Runtime::ParallelFor, {scalarOf(call.operands[0]), rounds,
                                     spill(valueOf(call.operands[1]), body).pointer, siteOf(call)});
}

} // namespace glen::codegen
