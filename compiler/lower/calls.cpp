#include "lower/calls.h"

#include "lower/body.h"
#include "lower/c_abi.h"
#include "lower/dispatch.h"
#include "lower/memory.h"

namespace glen::lower {
namespace {

using Role = Parameter::Role;

/// A mask crosses a call as bytes. With AVX-512, LLVM's unoptimized code generator crashes on one
/// that does not, and a very long function goes through that even in an optimized build.
Scalar passed(Scalar type) { return type.isVector() ? type.stored() : type; }

/// Turns what has crossed a call into the leaves of a `type` again.
Value received(Emitter& emitter, Value value, ir::TypeId type) {
  for (auto [part, leaf] : llvm::zip(value, emitter.representationOf(type).leaves))
    part = emitter.cast(CastKind::TruncateExactly, part, leaf.type);
  return value;
}

void measure(Context& context, const mono::Instance& instance, Function& function) {
  function.sourceSize = instance.targets.size();
  if (!instance.body) return;
  for (const ir::Block& block : instance.body->blocks) {
    function.sourceSize += block.instructions.size();
    function.hasLoop |= block.isInLoop;
  }
  for (const ir::Local& local : instance.body->locals)
    function.frameBytes += context.layouts.of(local.type).size;
}

/// Unoptimized library code gets no description, so that a debugger steps over it.
std::unique_ptr<DebugFunction> describeForDebugger(Context& context, ir::FunctionId id) {
  const mono::Instance& instance = context.source.functions[id];
  bool isSteppedOver = context.source.program.isLibrary(instance) && !context.options.optimizes;
  if (!context.options.hasPositions || isSteppedOver || id == context.source.entry) return nullptr;
  Position position = context.sources.positionOf(instance.location);
  // Only a scalar comes back as it would from C, where a debugger looks for it.
  ir::TypeId result = instance.signature.result.id;
  bool isScalar = context.types[result].isNumberOrBool();
  // Every instance has the name in the source, so that one breakpoint serves them all.
  return std::make_unique<DebugFunction>(
      DebugFunction{.name = format("{0}{1}", instance.name, mono::roleOf(instance.kind)),
                    .file = position.file,
                    .line = position.line,
                    .result = isScalar ? context.debugTypes.stored(result) : DebugTypeId()});
}

void addSignature(Context& context, const mono::Instance& instance, Function& function) {
  ir::TypeId result = instance.signature.result.id;
  const Representation& representation = context.representations.of(result);
  if (representation.isInMemory)
    function.parameters.push_back(
        {.type = Pointer, .role = Role::LargeResult, .bytes = context.layouts.of(result).size});
  else if (returnsInMemory(context, result))
    function.parameters.push_back({Pointer});
  else
    for (const Leaf& leaf : representation.leaves) function.results.push_back({passed(leaf.type)});

  for (auto [index, parameter] : llvm::enumerate(instance.signature.parameters)) {
    size_t first = function.parameters.size();
    addParameters(context, function, parameter.type.id, parameter.name);
    if (instance.borrowedParameters.empty() || !instance.borrowedParameters[index]) continue;
    for (Parameter& leaf : llvm::drop_begin(function.parameters, first))
      if (leaf.type == Pointer && leaf.role == Role::Plain) leaf.role = Role::Borrowed;
  }
  if (instance.usesCallerSite) function.parameters.push_back({.type = I32, .name = intern("site")});
}

} // namespace

FunctionId declare(Context& context, Function function, std::function<void(FunctionId)> define) {
  // Anything may be inlined into anything, so all optimized code needs a description.
  if (define && !function.debug && context.options.hasPositions && context.options.optimizes)
    function.debug = std::make_unique<DebugFunction>(DebugFunction{.name = function.symbol});
  FunctionId id = context.module.functions.add(std::move(function));
  context.module.calls.addNode();
  if (define) context.pendingBodies.emplace_back([id, define = std::move(define)] { define(id); });
  return id;
}

FunctionId functionOf(Context& context, ir::FunctionId id) {
  if (FunctionId known = context.instances.lookup(id)) return known;
  const mono::Instance& instance = context.source.functions[id];
  if (instance.kind == ir::FunctionKind::Extern)
    return context.instances[id] = declareExtern(context, instance);

  Function function{.symbol = instance.symbol,
                    .inlining = instance.inlining,
                    .prefersInlining = instance.isNested(),
                    .neverReturns = instance.signature.result.id == ir::NeverType,
                    .debug = describeForDebugger(context, id)};
  function.isCold = instance.isCold;
  function.isUsers = !context.source.program.isLibrary(instance) && id != context.source.entry;
  addSignature(context, instance, function);
  measure(context, instance, function);
  auto define = instance.kind == ir::FunctionKind::Virtual ? defineDispatch : defineBody;
  return context.instances[id] =
             declare(context, std::move(function),
                     [&, define](FunctionId lowered) { define(context, instance, lowered); });
}

/// LLVM's unoptimized code generator leaves its quick path for a function that returns several
/// registers.
bool returnsInMemory(Context& context, ir::TypeId result) {
  const Representation& representation = context.representations.of(result);
  return representation.isInMemory ||
         (!context.options.optimizes && representation.leaves.size() > 1);
}

void addParameters(Context& context, Function& function, ir::TypeId type, Symbol name) {
  const Representation& representation = context.representations.of(type);
  if (representation.isInMemory) function.parameters.push_back({Pointer, Role::LargeValue, name});
  for (const Leaf& leaf : representation.leaves)
    function.parameters.push_back({.type = passed(leaf.type),
                                   .role = leaf.isLength ? Role::Length : Role::Plain,
                                   .name = name,
                                   .alignment = leaf.targetAlignment,
                                   .readableBytes = leaf.readableBytes});
}

Value Arguments::take(ir::TypeId type) {
  const Representation& representation = emitter_.representationOf(type);
  Value value(representation.isInMemory ? 1 : representation.leaves.size());
  for (ValueId& leaf : value) leaf = emitter_.argument(next_++);
  return received(emitter_, value, type);
}

Value toPass(Emitter& emitter, Value value) {
  for (ValueId& part : value)
    part = emitter.cast(CastKind::ZeroExtend, part, passed(emitter.typeOf(part)));
  return value;
}

Value call(Emitter& emitter, ir::FunctionId id, ArrayRef<Value> arguments, ValueId site,
           ScopeListId frozenIn) {
  const mono::Instance& callee = emitter.context.source.functions[id];
  if (callee.kind == ir::FunctionKind::Extern) return callExtern(emitter, id, arguments);
  if (callee.kind == ir::FunctionKind::Virtual && dispatchesAtCall(emitter, callee))
    return dispatch(emitter, callee, arguments, site);

  ir::TypeId result = callee.signature.result.id;
  SmallVector<ValueId, 8> flat;
  std::optional<Address> resultSlot;
  if (returnsInMemory(emitter.context, result)) {
    resultSlot = addSlot(emitter, result);
    flat.push_back(resultSlot->pointer);
  }
  for (const Value& argument : arguments) flat.append(toPass(emitter, argument));
  if (callee.usesCallerSite) flat.push_back(site);
  // What makes an object is inlined for the sake of the loops that use it, which learn its length.
  Value returned =
      emitter.call({.callee = functionOf(emitter.context, id),
                    .frozenIn = frozenIn,
                    .arguments = flat,
                    .isOffHotPath = emitter.isOffHotPath && !emitter.types.isObject(result)});
  return resultSlot ? peek(emitter, *resultSlot) : received(emitter, returned, result);
}

void returnValue(Emitter& emitter, const Value& value, ir::TypeId type) {
  if (!returnsInMemory(emitter.context, type)) return emitter.returnValues(toPass(emitter, value));
  store(emitter, value, {emitter.argument(0), type});
  emitter.returnValues();
}

} // namespace glen::lower
