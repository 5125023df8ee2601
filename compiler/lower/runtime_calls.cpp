#include "lower/runtime_calls.h"

#include "lower/constants.h"

#include "lower/calls.h"
#include "runtime/abi.h"

#include "llvm/Support/xxhash.h"

namespace glen::lower {
namespace {

/// What the optimizer may assume of a function of the runtime.
enum class Behaviour : uint8_t {
  Ordinary,
  /// It is seldom called.
  Rare,
  /// It gives an array's cell, and writes nothing but generations and the heap's own state.
  AllocatesArray,
  /// It gives memory that nothing else points to.
  AllocatesScratch,
  /// It copies between the addresses that it is given, and keeps neither.
  MovesBytes,
  /// It frees the cell that it is given.
  Frees,
  /// It keeps only the bits of the pointer that it is given, and writes nothing of the program's.
  OnlyLooks,
  FailsBoundsCheck,
  FailsGenerationCheck,
};

/// Adds the registers in which the C ABI passes a `T`.
template <typename T, typename Parameters>
void addRegisters(Parameters& parameters) {
  if constexpr (std::is_same_v<T, abi::Str>)
    parameters.insert(parameters.end(), {{Pointer}, {I64}});
  else if constexpr (std::is_pointer_v<T>)
    parameters.push_back({Pointer});
  else if constexpr (!std::is_void_v<T>)
    parameters.push_back({Scalar::integer(sizeof(T) * 8)});
}

template <typename Result, typename... Arguments>
Function describe(const char* name, std::type_identity<Result(Arguments...)> /*type*/) {
  Function function{.symbol = name, .linkage = Linkage::Runtime};
  addRegisters<Result>(function.results);
  (addRegisters<Arguments>(function.parameters), ...);
  return function;
}

void borrowPointers(Function& function) {
  for (Parameter& parameter : function.parameters)
    if (parameter.type == Pointer) parameter.role = Parameter::Role::Borrowed;
}

Function behaving(Context& context, Behaviour behaviour, Function function) {
  switch (behaviour) {
    case Behaviour::Ordinary: break;
    case Behaviour::Rare: function.isCold = true; break;
    case Behaviour::AllocatesArray:
      function.heapRole = HeapRole::AllocatesArray;
      function.givesNewMemory = true;
      function.writes = {
          {context.aliasClasses.of(Hidden::Generation), context.aliasClasses.of(Hidden::Heap)}};
      break;
    case Behaviour::AllocatesScratch: function.givesNewMemory = true; break;
    case Behaviour::MovesBytes: borrowPointers(function); break;
    case Behaviour::Frees: function.heapRole = HeapRole::Frees; break;
    case Behaviour::OnlyLooks:
      function.effects = Effects::OwnStateAndReadsArguments;
      borrowPointers(function);
      break;
    case Behaviour::FailsBoundsCheck: function.failedCheck = CheckKind::Bounds; break;
    case Behaviour::FailsGenerationCheck: function.failedCheck = CheckKind::Generation; break;
  }
  return function;
}

Function trapping(Function function) {
  function.neverReturns = true;
  function.isCold = true;
  function.effects = Effects::OwnStateAndReadsArguments;
  borrowPointers(function);
  return function;
}

Function describe(Context& context, Runtime which) {
  switch (which) {
#define GLEN_FUNCTION(Name, Manner, Result, cName, parameters)                                     \
  case Runtime::Name:                                                                              \
    return behaving(context, Behaviour::Manner,                                                    \
                    describe(#cName, std::type_identity<decltype(cName)>()));
#define GLEN_TRAP(Name, Manner, cName, parameters)                                                 \
  case Runtime::Name:                                                                              \
    return behaving(context, Behaviour::Manner,                                                    \
                    trapping(describe(#cName, std::type_identity<decltype(cName)>())));
#include "runtime/abi.def"
  }
  llvm_unreachable("abi.def lists every function");
}

} // namespace

ValueId callRuntime(Emitter& emitter, Runtime which, ArrayRef<ValueId> arguments,
                    ArrayRef<AliasClassId> writes) {
  FunctionId& callee = emitter.context.runtimeFunctions[llvm::to_underlying(which)];
  if (!callee) callee = declare(emitter.context, describe(emitter.context, which));
  Value results = emitter.call({.callee = callee,
                                .arguments = arguments,
                                .writes = emitter.context.module.arena.copy(writes)});
  return results.empty() ? ValueId() : results.front();
}

void trapUnless(Emitter& emitter, ValueId isFine, Runtime trap, ValueId site,
                llvm::function_ref<Value()> arguments) {
  if (emitter.constantOf(isFine) == 1) return;
  BlockId failed = emitter.addBlock("trap");
  BlockId passed = emitter.addBlock("checked");
  emitter.branch(isFine, passed, failed);
  emitter.begin(failed);
  Value all = arguments ? arguments() : Value();
  all.push_back(site);
  callRuntime(emitter, trap, all);
  emitter.unreachable();
  emitter.begin(passed);
}

std::array<ValueId, 2> registersOf(Emitter& emitter, const StrValue& text) {
  ValueId upper =
      emitter.binary(BinaryOp::ShiftLeft, emitter.widenIndex(text.length), emitter.i64(I32.bits));
  return {text.buffer, emitter.binary(BinaryOp::Or, emitter.widenIndex(text.offset), upper)};
}

void trapAs(Emitter& emitter, StringRef kind, StringRef message, ValueId site) {
  Value arguments;
  for (StringRef text : {kind, message}) {
    ir::Constant constant{.kind = ir::Constant::Kind::String, .text = intern(text)};
    llvm::append_range(
        arguments, registersOf(emitter, StrValue::of(constantOf(emitter, constant, ir::StrType))));
  }
  arguments.push_back(site);
  callRuntime(emitter, Runtime::TrapAs, arguments);
  emitter.unreachable();
}

/// A function's sites count up from a hash of its symbol. So its code stays the same when lines are
/// added before it, or sites to other functions.
ValueId siteOf(Emitter& emitter, Location location) {
  constexpr unsigned HashBits = 30;
  if (emitter.siteNumbers.empty())
    emitter.nextSite = llvm::xxh3_64bits(emitter.function.symbol) >> (I64.bits - HashBits);
  auto [number, isNew] = emitter.siteNumbers.try_emplace(location);
  if (isNew) {
    while (!emitter.context.module.sites.try_emplace(emitter.nextSite, location).second)
      ++emitter.nextSite;
    number->second = emitter.nextSite++;
  }
  return emitter.i32(number->second);
}

ValueId threadField(Emitter& emitter, size_t offset) {
  return emitter.offsetBy(emitter.intrinsic(IntrinsicKind::ThreadState, Pointer), offset);
}

} // namespace glen::lower
