// Calls to and from C, under the System V ABI, which LLVM leaves to us for structs.
#include "codegen/emitter.h"

namespace glen::codegen {
namespace {

using ir::TypeId;
using ir::TypeKind;

/// How one value crosses.
struct Crossing {
  enum class Kind : uint8_t {
    /// As its own leaves, less a view's guard.
    Direct,
    /// As the one or two eightbytes of a small struct.
    Coerced,
    Memory,
  };

  Kind kind = Kind::Direct;
  TypeId type;
  SmallVector<llvm::Type*, 2> parts;
};

class CSignature {
public:
  CSignature(ModuleEmitter& module, const ir::Signature& signature)
      : module_(module), types_(module.types) {
    result = classify(signature.result.id);
    if (result.kind == Crossing::Kind::Memory)
      addParameter(module.pointer,
                   llvm::Attribute::getWithStructRetType(module.context, bytesOf(result.type)), 1);
    for (const ir::Parameter& parameter : signature.parameters)
      addParameter(classify(parameter.type.id));
    llvm::Type* returned = llvm::Type::getVoidTy(module.context);
    if (!result.parts.empty())
      returned = result.parts.size() == 1 ? result.parts.front()
                                          : llvm::StructType::get(module.context, result.parts);
    if (llvm::Attribute extension = extensionOf(result.type); extension.isValid())
      attributes = attributes.addRetAttribute(module.context, extension);
    type = llvm::FunctionType::get(returned, parts_, false);
  }

  Crossing result;
  SmallVector<Crossing> parameters;
  llvm::FunctionType* type = nullptr;
  llvm::AttributeList attributes;

private:
  static constexpr uint64_t Eightbyte = 8;
  enum class Class : uint8_t { None, Sse, Integer, Memory };

  llvm::Type* bytesOf(TypeId id) { return module_.bytes(module_.layouts.of(id).size); }

  llvm::Attribute extensionOf(TypeId id) {
    bool isNarrow = id == ir::BoolType || (types_[id].isInteger() && types_[id].bits() < 32);
    if (!isNarrow) return {};
    return llvm::Attribute::get(module_.context, types_[id].isSigned() ? llvm::Attribute::SExt
                                                                       : llvm::Attribute::ZExt);
  }

  void classify(TypeId id, uint64_t offset, std::array<Class, 2>& classes) {
    const ir::Type& type = types_[id];
    const mono::Layout& layout = module_.layouts.of(id);
    if (layout.size == 0) return;
    if (type.kind == TypeKind::FixedArray || type.kind == TypeKind::Simd) {
      for (uint64_t at = 0; at < layout.size; at += module_.layouts.of(type.element()).size)
        classify(type.element(), offset + at, classes);
    } else if (!layout.offsets.empty()) {
      for (auto [field, at] : llvm::zip(types_.fields(id), layout.offsets.front()))
        classify(field, offset + at, classes);
    } else {
      Class own = offset % layout.alignment != 0 ? Class::Memory
                  : type.isFloat()               ? Class::Sse
                                                 : Class::Integer;
      classes[offset / Eightbyte] = std::max(classes[offset / Eightbyte], own);
    }
  }

  Crossing classify(TypeId id) {
    const ir::Type& type = types_[id];
    llvm::LLVMContext& context = module_.context;
    llvm::Type* int64 = llvm::Type::getInt64Ty(context);
    uint64_t size = module_.layouts.of(id).size;
    ArrayRef<Leaf> leaves = module_.representations.of(id).leaves;
    if (size == 0) return {Crossing::Kind::Direct, id, {}};
    if (id == ir::StrType) return {Crossing::Kind::Coerced, id, {module_.pointer, int64}};
    if (type.isSpan()) return {Crossing::Kind::Direct, id, {module_.pointer, leaves.back().type}};
    bool isVector = leaves.size() == 1 && leaves.front().type->isVectorTy() && size >= Eightbyte &&
                    !leaves.front().type->isIntOrIntVectorTy(1);
    if (size > 2 * Eightbyte) return {Crossing::Kind::Memory, id, {}};
    if (type.kind <= TypeKind::F64 || type.isRef() || type.kind == TypeKind::Pointer || isVector)
      return {Crossing::Kind::Direct, id, {leaves.front().type}};

    std::array<Class, 2> classes{};
    classify(id, 0, classes);
    if (llvm::is_contained(classes, Class::Memory)) return {Crossing::Kind::Memory, id, {}};
    Crossing crossing{Crossing::Kind::Coerced, id, {}};
    for (Class each : ArrayRef(classes).take_front(llvm::divideCeil(size, Eightbyte)))
      crossing.parts.push_back(each == Class::Integer ? int64 : llvm::Type::getDoubleTy(context));
    return crossing;
  }

  static bool takesSseRegister(llvm::Type* part) {
    return part->isFloatingPointTy() || part->isVectorTy();
  }

  /// A struct goes in registers only if all of it fits those that are left.
  void addParameter(Crossing crossing) {
    auto sse = static_cast<int>(llvm::count_if(crossing.parts, takesSseRegister));
    int integers = static_cast<int>(crossing.parts.size()) - sse;
    if (crossing.kind == Crossing::Kind::Coerced &&
        ((sse > 0 && sse > sseLeft_) || (integers > 0 && integers > integersLeft_)))
      crossing = {Crossing::Kind::Memory, crossing.type, {}};
    if (crossing.kind == Crossing::Kind::Memory) {
      llvm::Align alignment(
          std::max<uint64_t>(Eightbyte, module_.layouts.of(crossing.type).alignment));
      attributes = attributes.addParamAttribute(
          module_.context, parts_.size(),
          llvm::Attribute::getWithAlignment(module_.context, alignment));
      addParameter(module_.pointer,
                   llvm::Attribute::getWithByValType(module_.context, bytesOf(crossing.type)), 0);
    }
    for (llvm::Type* part : crossing.parts) {
      addParameter(part, extensionOf(crossing.type), takesSseRegister(part) ? 0 : 1);
      sseLeft_ -= takesSseRegister(part) ? 1 : 0;
    }
    parameters.push_back(std::move(crossing));
  }

  void addParameter(llvm::Type* part, llvm::Attribute attribute, int integerRegisters) {
    if (attribute.isValid())
      attributes = attributes.addParamAttribute(module_.context, parts_.size(), attribute);
    parts_.push_back(part);
    integersLeft_ -= integerRegisters;
  }

  ModuleEmitter& module_;
  ir::Types& types_;
  SmallVector<llvm::Type*> parts_;
  int integersLeft_ = 6;
  int sseLeft_ = 8;
};

/// Room for a small struct, seen as whole eightbytes.
Address addCoercionSlot(Emitter& emitter, TypeId type) {
  return {emitter.addStackBytes(16, 16), type};
}

Value toC(Emitter& emitter, const Crossing& crossing, const Value& value) {
  if (crossing.kind == Crossing::Kind::Memory) {
    Address copy{emitter.addStackBytes(emitter.module.layouts.of(crossing.type).size, 16),
                 crossing.type};
    emitter.store(value, copy);
    return {copy.pointer};
  }
  if (crossing.kind == Crossing::Kind::Direct)
    return crossing.parts.size() == 2 ? Value{value[0], value[2]}
                                      : Value(ArrayRef(value).take_front(1));
  Address slot = addCoercionSlot(emitter, crossing.type);
  emitter.store(value, slot);
  Value parts;
  for (auto [index, part] : llvm::enumerate(crossing.parts))
    parts.push_back(emitter.builder.CreateLoad(part, emitter.offsetBy(slot.pointer, index * 8)));
  return parts;
}

/// A view that comes from C is never stale, and a negative length makes it empty.
Value fromC(Emitter& emitter, const Crossing& crossing, Value parts) {
  const ir::Type& type = emitter.types[crossing.type];
  if (crossing.kind == Crossing::Kind::Memory) return emitter.peek({parts.front(), crossing.type});
  if (type.isSpan())
    parts.back() = emitter.builder.CreateBinaryIntrinsic(llvm::Intrinsic::smax, parts.back(),
                                                         emitter.builder.getInt32(0));
  if (type.isSpan() || type.isRef()) parts.insert(parts.begin() + 1, emitter.module.eternalGuard());
  if (crossing.kind == Crossing::Kind::Direct) return parts;
  Address slot = addCoercionSlot(emitter, crossing.type);
  for (auto [index, part] : llvm::enumerate(parts))
    emitter.builder.CreateStore(part, emitter.offsetBy(slot.pointer, index * 8));
  return emitter.peek(slot);
}

/// Several externs may name one symbol, so each call carries its own type and attributes.
llvm::Function* declareC(ModuleEmitter& module, Symbol name, const CSignature& signature) {
  if (llvm::Function* known = module.module.getFunction(spelling(name))) return known;
  llvm::Function* function = llvm::Function::Create(
      signature.type, llvm::GlobalValue::ExternalLinkage, spelling(name), module.module);
  function->setAttributes(signature.attributes);
  function->setDoesNotThrow();
  return function;
}

void describeEffects(llvm::CallInst& call, bool isSealed) {
  auto isFloat = [](const llvm::Value* value) { return value->getType()->isFloatingPointTy(); };
  // LLVM would put something in the place of `pow` and its like that rounds in another way.
  if (isFloat(&call)) call.addFnAttr(llvm::Attribute::NoBuiltin);
  if (!isSealed) return;
  bool isArithmetic = !call.arg_empty() && isFloat(&call) && llvm::all_of(call.args(), isFloat);
  call.setMemoryEffects(isArithmetic ? llvm::MemoryEffects::none()
                                     : llvm::MemoryEffects::inaccessibleOrArgMemOnly());
}

} // namespace

Value Emitter::callExtern(const mono::Instance& callee, ArrayRef<Value> arguments) {
  CSignature signature(module, callee.signature);
  Value flat;
  if (signature.result.kind == Crossing::Kind::Memory)
    flat.push_back(addStackSlot(signature.result.type).pointer);
  for (auto [crossing, argument] : llvm::zip(signature.parameters, arguments))
    flat.append(toC(*this, crossing, argument));
  llvm::CallInst* called =
      builder.CreateCall(signature.type, declareC(module, callee.linkName, signature), flat);
  called->setAttributes(signature.attributes);
  describeEffects(*called, callee.isSealed);

  if (signature.result.kind == Crossing::Kind::Memory)
    return fromC(*this, signature.result, {flat.front()});
  Value parts;
  for (unsigned index : llvm::seq<unsigned>(signature.result.parts.size()))
    parts.push_back(signature.result.parts.size() == 1 ? called
                                                       : builder.CreateExtractValue(called, index));
  return fromC(*this, signature.result, parts);
}

void defineExport(ModuleEmitter& module, ir::FunctionId id) {
  const mono::Instance& instance = module.source.functions[id];
  CSignature signature(module, instance.signature);
  llvm::Function* function = declareC(module, instance.name, signature);
  function->addFnAttr("probe-stack", "inline-asm");
  Emitter emitter(module, *function);
  bool returnsInMemory = signature.result.kind == Crossing::Kind::Memory;
  llvm::Argument* next = function->arg_begin() + (returnsInMemory ? 1 : 0);
  SmallVector<Value> arguments;
  for (const Crossing& crossing : signature.parameters) {
    Value parts(crossing.kind == Crossing::Kind::Memory ? 1 : crossing.parts.size());
    for (llvm::Value*& part : parts) part = next++;
    arguments.push_back(fromC(emitter, crossing, parts));
  }
  Value result = emitter.call(id, arguments, nullptr);
  if (returnsInMemory) emitter.store(result, {function->getArg(0), signature.result.type});
  emitter.returnValue(returnsInMemory ? Value() : toC(emitter, signature.result, result),
                      ir::VoidType);
}

} // namespace glen::codegen
