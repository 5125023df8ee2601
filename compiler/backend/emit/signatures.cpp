#include "backend/emit/signatures.h"

#include "backend/attributes.h"

namespace glen::backend {
namespace {

using llvm::Attribute;
using lower::Parameter;

llvm::AttributeSet attributesOf(llvm::LLVMContext& context, const Parameter& parameter) {
  llvm::AttrBuilder attributes(context);
  attributes.addDereferenceableAttr(parameter.readableBytes);
  if (parameter.readableBytes > 0 && parameter.alignment > 0)
    attributes.addAlignmentAttr(parameter.alignment);
  switch (parameter.role) {
    case Parameter::Role::Plain: break;
    case Parameter::Role::Length: attributes.addRangeAttr(notNegative()); break;
    case Parameter::Role::Borrowed: attributes.addAttribute(BorrowedAttribute); break;
    case Parameter::Role::LargeValue:
      attributes.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
      break;
    // LLVM may then build the result right there.
    case Parameter::Role::LargeResult:
      attributes.addAttribute(Attribute::NoAlias).addAttribute(Attribute::Writable);
      attributes.addDereferenceableAttr(parameter.bytes);
      break;
    case Parameter::Role::SignExtended: attributes.addAttribute(Attribute::SExt); break;
    case Parameter::Role::ZeroExtended: attributes.addAttribute(Attribute::ZExt); break;
    case Parameter::Role::CopiedToStack:
      attributes.addByValAttr(bytesType(context, parameter.bytes))
          .addAlignmentAttr(parameter.alignment);
      break;
    case Parameter::Role::StructReturn:
      attributes.addStructRetAttr(bytesType(context, parameter.bytes));
      break;
  }
  return llvm::AttributeSet::get(context, attributes);
}

llvm::MemoryEffects effectsOf(lower::Effects effects) {
  using llvm::MemoryEffects;
  switch (effects) {
    case lower::Effects::Any: return MemoryEffects::unknown();
    case lower::Effects::OwnStateAndArguments: return MemoryEffects::inaccessibleOrArgMemOnly();
    case lower::Effects::OwnStateAndReadsArguments:
      return MemoryEffects::inaccessibleMemOnly() |
             MemoryEffects::argMemOnly(llvm::ModRefInfo::Ref);
    case lower::Effects::None: return MemoryEffects::none();
  }
  llvm_unreachable("every kind of effect is handled");
}

void addHeapRole(const lower::Function& function, llvm::AttrBuilder& attributes) {
  switch (function.heapRole) {
    case lower::HeapRole::None: break;
    case lower::HeapRole::TakesCell:
      attributes.addAttribute(TakesCellAttribute, std::to_string(function.cellBytes));
      break;
    case lower::HeapRole::ReturnsCell: attributes.addAttribute(ReturnsCellAttribute); break;
    case lower::HeapRole::AllocatesArray: attributes.addAttribute(AllocatesArrayAttribute); break;
    case lower::HeapRole::Frees: attributes.addAttribute(FreesAttribute); break;
    case lower::HeapRole::Drops: attributes.addAttribute(DropsAttribute); break;
  }
}

llvm::AttributeSet functionAttributesOf(llvm::LLVMContext& context,
                                        const lower::Function& function) {
  llvm::AttrBuilder attributes(context);
  attributes.addAttribute(Attribute::NoUnwind);
  if (function.neverReturns) attributes.addAttribute(Attribute::NoReturn);
  if (function.isCold) attributes.addAttribute(Attribute::Cold);
  if (function.effects != lower::Effects::Any)
    attributes.addMemoryAttr(effectsOf(function.effects));
  if (function.isRecursive) attributes.addAttribute(RecursiveAttribute);
  addHeapRole(function, attributes);
  if (function.failedCheck)
    attributes.addAttribute(*function.failedCheck == lower::CheckKind::Bounds
                                ? FailsBoundsCheckAttribute
                                : FailsGenerationCheckAttribute);
  // Each check keeps a trap of its own, so that our passes can tell which check it is.
  if (function.linkage == lower::Linkage::Runtime && function.neverReturns)
    attributes.addAttribute(Attribute::NoMerge);
  // LLVM would put something in the place of `pow` and its like that rounds in another way.
  bool givesFloat = function.results.size() == 1 &&
                    function.results.front().type.kind == lower::Scalar::Kind::Float;
  if (function.linkage == lower::Linkage::Foreign && givesFloat)
    attributes.addAttribute(Attribute::NoBuiltin);
  return llvm::AttributeSet::get(context, attributes);
}

} // namespace

llvm::Type* typeOf(llvm::LLVMContext& context, lower::Scalar scalar) {
  if (scalar.isVector())
    return llvm::FixedVectorType::get(typeOf(context, scalar.lane()), scalar.lanes);
  switch (scalar.kind) {
    case lower::Scalar::Kind::Void: return llvm::Type::getVoidTy(context);
    case lower::Scalar::Kind::Integer: return llvm::Type::getIntNTy(context, scalar.bits);
    case lower::Scalar::Kind::Float:
      return scalar == lower::F64 ? llvm::Type::getDoubleTy(context)
                                  : llvm::Type::getFloatTy(context);
    case lower::Scalar::Kind::Pointer: return llvm::PointerType::get(context, 0);
  }
  llvm_unreachable("every kind of scalar is handled");
}

llvm::Type* bytesType(llvm::LLVMContext& context, uint64_t count) {
  return llvm::ArrayType::get(llvm::Type::getInt8Ty(context), count);
}

llvm::FunctionType* typeOf(llvm::LLVMContext& context, const lower::Function& function) {
  auto translate = [&](const Parameter& parameter) { return typeOf(context, parameter.type); };
  auto results = llvm::map_to_vector(function.results, translate);
  llvm::Type* returned = llvm::Type::getVoidTy(context);
  if (!results.empty())
    returned = results.size() == 1 ? results.front() : llvm::StructType::get(context, results);
  auto declared = ArrayRef(function.parameters)
                      .take_front(function.fixedParameters.value_or(function.parameters.size()));
  return llvm::FunctionType::get(returned, llvm::map_to_vector(declared, translate),
                                 function.fixedParameters.has_value());
}

llvm::AttributeList attributesOf(llvm::LLVMContext& context, const lower::Function& function) {
  llvm::AttributeSet result;
  if (function.results.size() == 1) result = attributesOf(context, function.results.front());
  if (function.givesNewMemory) result = result.addAttribute(context, Attribute::NoAlias);
  auto parameters = llvm::map_to_vector(function.parameters, [&](const Parameter& parameter) {
    return attributesOf(context, parameter);
  });
  return llvm::AttributeList::get(context, functionAttributesOf(context, function), result,
                                  parameters);
}

llvm::ConstantRange notNegative() {
  return {llvm::APInt(32, 0), llvm::APInt::getSignedMinValue(32)};
}

} // namespace glen::backend
