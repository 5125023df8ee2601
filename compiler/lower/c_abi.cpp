#include "lower/c_abi.h"

#include "lower/calls.h"
#include "lower/heap.h"
#include "lower/runtime_calls.h"

namespace glen::lower {
namespace {

using ir::TypeId;
using ir::TypeKind;
using Role = Parameter::Role;

constexpr uint64_t Eightbyte = 8;
constexpr Scalar WholeSseRegister{.kind = Scalar::Kind::Float, .bits = 64, .lanes = 2};

/// How one value crosses.
struct Crossing {
  enum class Kind : uint8_t {
    /// As its own leaves, less a view's guard.
    Direct,
    /// As the one or two eightbytes of a small struct or a vector.
    Coerced,
    Memory,
  };

  Kind kind = Kind::Direct;
  TypeId type;
  SmallVector<Scalar, 2> parts;
};

class CSignature {
public:
  CSignature(Context& context, const mono::Instance& instance)
      : context_(context), types_(context.types) {
    const ir::Signature& signature = instance.signature;
    result = classify(signature.result.id);
    if (result.kind == Crossing::Kind::Memory) {
      function.parameters.push_back(
          {.type = Pointer, .role = Role::StructReturn, .bytes = sizeOf(result.type)});
      --integersLeft_;
    }
    for (Scalar part : result.parts) function.results.push_back({part, extensionOf(result.type)});
    auto passed = ArrayRef(signature.parameters).drop_front(instance.callsPointer ? 1 : 0);
    size_t fixedCount = instance.fixedParameters.value_or(passed.size());
    for (const ir::Parameter& parameter : passed.take_front(fixedCount))
      addParameter(classify(parameter.type.id));
    if (instance.fixedParameters) function.fixedParameters = function.parameters.size();
    for (const ir::Parameter& parameter : passed.drop_front(fixedCount))
      addParameter(classify(parameter.type.id));
  }

  Crossing result;
  SmallVector<Crossing> parameters;
  /// Has the parameters and the results, and nothing else.
  Function function;

private:
  /// Where two meet in an eightbyte, the later one wins.
  enum class Class : uint8_t { None, SseUpper, Sse, Integer, Memory };

  uint64_t sizeOf(TypeId id) { return context_.layouts.of(id).size; }

  Role extensionOf(TypeId id) const {
    bool isNarrow = id == ir::BoolType || (types_[id].isInteger() && types_[id].bits() < 32);
    if (!isNarrow) return Role::Plain;
    return types_[id].isSigned() ? Role::SignExtended : Role::ZeroExtended;
  }

  void classify(TypeId id, uint64_t offset, std::array<Class, 2>& classes) {
    const ir::Type& type = types_[id];
    const Layout& layout = context_.layouts.of(id);
    if (layout.size == 0) return;
    if (type.kind == TypeKind::FixedArray) {
      for (uint64_t at = 0; at < layout.size; at += sizeOf(type.element()))
        classify(type.element(), offset + at, classes);
    } else if (!layout.offsets.empty()) {
      for (auto [field, at] : llvm::zip(types_.fields(id), layout.offsets.front()))
        classify(field, offset + at, classes);
    } else {
      // gcc and clang both pass a vector that is smaller than `__m64` as an integer.
      bool isVector = type.kind == TypeKind::Simd && layout.size >= Eightbyte;
      Class own = type.isFloat() || isVector ? Class::Sse : Class::Integer;
      if (isVector && layout.size > Eightbyte) classes[1] = std::max(classes[1], Class::SseUpper);
      if (offset % layout.alignment != 0) own = Class::Memory;
      classes[offset / Eightbyte] = std::max(classes[offset / Eightbyte], own);
    }
  }

  Crossing classify(TypeId id) {
    const ir::Type& type = types_[id];
    uint64_t size = sizeOf(id);
    ArrayRef<Leaf> leaves = context_.representations.of(id).leaves;
    if (size == 0) return {Crossing::Kind::Direct, id, {}};
    if (id == ir::StrType) return {Crossing::Kind::Coerced, id, {Pointer, I64}};
    if (type.isSpan()) return {Crossing::Kind::Direct, id, {Pointer, I32}};
    if (type.isRef()) return {Crossing::Kind::Direct, id, {Pointer}};
    if (size > 2 * Eightbyte) return {Crossing::Kind::Memory, id, {}};
    if (type.isNumberOrBool() || type.kind == TypeKind::Pointer || types_.isCFunction(id))
      return {Crossing::Kind::Direct, id, {leaves.front().type}};

    std::array<Class, 2> classes{};
    classify(id, 0, classes);
    if (llvm::is_contained(classes, Class::Memory)) return {Crossing::Kind::Memory, id, {}};
    if (classes == std::array{Class::Sse, Class::SseUpper})
      return {Crossing::Kind::Coerced, id, {WholeSseRegister}};
    Crossing crossing{Crossing::Kind::Coerced, id, {}};
    // An eightbyte that is all padding takes no register.
    for (Class each : classes)
      if (each != Class::None) crossing.parts.push_back(each == Class::Integer ? I64 : F64);
    return crossing;
  }

  /// A struct goes in registers only if all of it fits those that are left.
  void addParameter(Crossing crossing) {
    auto takesSse = [](Scalar part) { return part.kind == Scalar::Kind::Float; };
    auto sse = static_cast<int>(llvm::count_if(crossing.parts, takesSse));
    int integers = static_cast<int>(crossing.parts.size()) - sse;
    bool fits = (sse == 0 || sse <= sseLeft_) && (integers == 0 || integers <= integersLeft_);
    if (crossing.kind == Crossing::Kind::Coerced && !fits)
      crossing = {Crossing::Kind::Memory, crossing.type, {}};

    if (crossing.kind == Crossing::Kind::Memory) {
      const Layout& layout = context_.layouts.of(crossing.type);
      function.parameters.push_back({.type = Pointer,
                                     .role = Role::CopiedToStack,
                                     .alignment = std::max<uint32_t>(Eightbyte, layout.alignment),
                                     .bytes = layout.size});
    } else {
      sseLeft_ -= sse;
      integersLeft_ -= integers;
    }
    for (Scalar part : crossing.parts)
      function.parameters.push_back({part, extensionOf(crossing.type)});
    parameters.push_back(std::move(crossing));
  }

  Context& context_;
  ir::Types& types_;
  int integersLeft_ = 6;
  int sseLeft_ = 8;
};

/// Room for a value on its way to or from C. A small struct is seen there as whole eightbytes.
Address addCrossingSlot(Emitter& emitter, TypeId type) {
  const Layout& layout = emitter.layoutOf(type);
  uint32_t alignment = std::max<uint32_t>(layout.alignment, 2 * Eightbyte);
  return {emitter.slot(std::max<uint64_t>(layout.size, alignment), alignment), type};
}

Value toC(Emitter& emitter, const Crossing& crossing, const Value& value) {
  const ir::Type& type = emitter.types[crossing.type];
  if (type.isSpan()) return {SpanValue::of(value).first, SpanValue::of(value).length};
  if (type.isRef()) return {RefValue::of(value).address};
  if (crossing.kind == Crossing::Kind::Direct) return value;

  Address slot = addCrossingSlot(emitter, crossing.type);
  store(emitter, value, slot);
  if (crossing.kind == Crossing::Kind::Memory) return {slot.pointer};
  Value parts;
  for (auto [index, part] : llvm::enumerate(crossing.parts))
    parts.push_back(emitter.loadScalar(part, emitter.offsetBy(slot.pointer, index * Eightbyte)));
  return parts;
}

/// A view that comes from C is never stale, and a negative length makes it empty.
Value fromC(Emitter& emitter, const Crossing& crossing, const Value& parts) {
  const ir::Type& type = emitter.types[crossing.type];
  if (type.isSpan()) {
    ValueId length = emitter.intrinsic(IntrinsicKind::MaxSigned, I32, parts[1], emitter.i32(0));
    return SpanValue{parts[0], eternalGuard(emitter), length}.leaves();
  }
  if (type.isRef()) return RefValue{parts[0], eternalGuard(emitter)}.leaves();
  if (crossing.kind == Crossing::Kind::Direct) return parts;
  if (crossing.kind == Crossing::Kind::Memory) return peek(emitter, {parts.front(), crossing.type});

  Address slot = addCrossingSlot(emitter, crossing.type);
  for (auto [index, part] : llvm::enumerate(parts))
    emitter.storeScalar(part, emitter.offsetBy(slot.pointer, index * Eightbyte));
  return peek(emitter, slot);
}

/// Defines a C function that calls `id`.
void defineWrapper(Context& context, FunctionId wrapper, ir::FunctionId id, bool needsEntry) {
  Emitter emitter(context, wrapper);
  if (needsEntry) callRuntime(emitter, Runtime::Enter, {});
  const mono::Instance& callee = context.source.functions[id];
  CSignature signature(context, callee);
  bool isInMemory = signature.result.kind == Crossing::Kind::Memory;
  size_t next = isInMemory ? 1 : 0;
  SmallVector<Value> arguments;
  for (const Crossing& crossing : signature.parameters) {
    Value parts(crossing.kind == Crossing::Kind::Memory ? 1 : crossing.parts.size());
    for (ValueId& part : parts) part = emitter.argument(next++);
    arguments.push_back(fromC(emitter, crossing, parts));
  }
  Value result = call(emitter, id, arguments,
                      callee.usesCallerSite ? siteOf(emitter, callee.location) : ValueId());
  if (isInMemory) store(emitter, result, {emitter.argument(0), signature.result.type});
  emitter.returnValues(isInMemory ? Value() : toC(emitter, signature.result, result));
}

} // namespace

FunctionId declareExtern(Context& context, const mono::Instance& instance) {
  Function function = std::move(CSignature(context, instance).function);
  function.symbol = instance.callsPointer ? "*" : spelling(instance.linkName);
  function.linkage = Linkage::Foreign;
  auto isFloat = [](const Parameter& parameter) {
    return parameter.type.kind == Scalar::Kind::Float;
  };
  bool isArithmetic = !function.parameters.empty() && llvm::all_of(function.parameters, isFloat) &&
                      function.results.size() == 1 && isFloat(function.results.front());
  if (instance.isSealed)
    function.effects = isArithmetic ? Effects::None : Effects::OwnStateAndArguments;
  return declare(context, std::move(function));
}

Value callExtern(Emitter& emitter, ir::FunctionId id, ArrayRef<Value> arguments) {
  const mono::Module& source = emitter.context.source;
  const mono::Instance& callee = source.functions[id];
  CSignature signature(emitter.context, callee);
  ValueId pointer = callee.callsPointer ? arguments.consume_front().front() : ValueId();
  bool isInMemory = signature.result.kind == Crossing::Kind::Memory;
  Value flat;
  if (isInMemory) flat.push_back(addSlot(emitter, signature.result.type).pointer);
  for (auto [crossing, argument] : llvm::zip(signature.parameters, arguments))
    flat.append(toC(emitter, crossing, argument));
  // The runtime's own calls of C change `errno` too, so the program's is kept aside between calls.
  bool keepsErrno = source.readsErrno && !source.program.isLibrary(callee);
  if (keepsErrno) callRuntime(emitter, Runtime::RestoreErrno, {});
  Value parts = emitter.call(
      {.callee = functionOf(emitter.context, id), .arguments = flat, .pointer = pointer});
  if (keepsErrno) callRuntime(emitter, Runtime::SaveErrno, {});
  return fromC(emitter, signature.result, isInMemory ? Value{flat.front()} : parts);
}

void addExport(Context& context, ir::FunctionId id, bool needsEntry) {
  const mono::Instance& instance = context.source.functions[id];
  Function function = std::move(CSignature(context, instance).function);
  function.symbol = spelling(instance.name);
  function.linkage = Linkage::Exported;
  declare(context, std::move(function), [&context, id, needsEntry](FunctionId wrapper) {
    defineWrapper(context, wrapper, id, needsEntry);
  });
}

FunctionId callbackOf(Context& context, ir::FunctionId id) {
  if (FunctionId known = context.callbacks.lookup(id)) return known;
  const mono::Instance& instance = context.source.functions[id];
  Function function = std::move(CSignature(context, instance).function);
  function.symbol = instance.symbol + "#c";
  functionOf(context, id);
  return context.callbacks[id] = declare(context, std::move(function), [](FunctionId) {});
}

void defineCallbacks(Context& context, llvm::function_ref<bool(FunctionId)> needsEntry) {
  for (auto [id, wrapper] : context.callbacks)
    defineWrapper(context, wrapper, id, needsEntry(functionOf(context, id)));
}

} // namespace glen::lower
