#include "lower/free_lists.h"

#include "lower/calls.h"
#include "lower/heap.h"
#include "lower/runtime_calls.h"
#include "runtime/abi.h"

namespace glen::lower {
namespace {

ValueId listOf(Emitter& emitter, uint64_t size) {
  return threadField(emitter,
                     offsetof(abi::ThreadState, freeLists) + (size / abi::Granule * sizeof(void*)));
}

/// The link shares its bytes with a field, so its accesses have no alias class.
ValueId linkOf(Emitter& emitter, ValueId cell) {
  return emitter.offsetBy(cell, offsetof(abi::FreeCell, next));
}

void defineTake(Emitter& emitter, uint64_t size) {
  AliasClassId heap = emitter.context.aliasClasses.of(Hidden::Heap);
  ValueId list = listOf(emitter, size);
  ValueId taken = emitter.slot(Pointer.bytes(), Pointer.bytes(), Pointer);
  ValueId first = emitter.loadScalar(Pointer, list, heap);
  emitter.storeScalar(first, taken);
  auto refill = [&] {
    emitter.storeScalar(callRuntime(emitter, Runtime::Refill, emitter.i32(size / abi::Granule)),
                        taken);
  };
  emitter.when(emitter.compareToZero(Comparison::Equal, first), refill, /*isRare=*/true);
  ValueId cell = emitter.loadScalar(Pointer, taken);
  emitter.storeScalar(emitter.loadScalar(Pointer, linkOf(emitter, cell)), list, heap);
  if (emitter.context.options.countsChecks) {
    ValueId counter = threadField(emitter, offsetof(abi::ThreadState, allocations));
    emitter.storeScalar(emitter.plus(emitter.loadScalar(I64, counter), 1), counter, heap);
  }
  emitter.returnValues(cell);
}

void defineReturn(Emitter& emitter, uint64_t size) {
  ValueId cell = emitter.argument(0);
  ValueId list = listOf(emitter, size);
  // The cell may come back as another type, whose accesses are of other alias classes.
  emitter.intrinsic(IntrinsicKind::Barrier, Void);
  ValueId generation = emitter.plus(loadHidden(emitter, cell, Hidden::Generation), 1);
  storeHidden(emitter, cell, Hidden::Generation, generation);
  emitter.when(emitter.compareToZero(Comparison::NotEqual, generation), [&] {
    ValueId next = emitter.loadScalar(Pointer, list);
    emitter.storeScalar(next, linkOf(emitter, cell));
    emitter.storeScalar(cell, list);
  });
  ValueId budget = threadField(emitter, offsetof(abi::ThreadState, freeBudget));
  ValueId left = emitter.plus(emitter.loadScalar(I64, budget), -static_cast<int64_t>(size));
  emitter.storeScalar(left, budget);
  auto collect = [&] { callRuntime(emitter, Runtime::Collect, {}); };
  emitter.when(emitter.compareToZero(Comparison::LessSigned, left), collect, /*isRare=*/true);
  emitter.returnValues();
}

FunctionId functionFor(Context& context, HeapRole role, uint64_t size) {
  FunctionId& known = context.freeListFunctions[{llvm::to_underlying(role), size}];
  if (known) return known;
  bool takes = role == HeapRole::TakesCell;
  Function function{.symbol = format("glen.{0}#{1}", takes ? "allocate" : "free", size),
                    .inlining = ir::Inlining::Never,
                    .heapRole = role,
                    .cellBytes = static_cast<uint32_t>(size)};
  takes ? function.results.push_back({Pointer}) : function.parameters.push_back({Pointer});
  return known = declare(context, std::move(function), [&context, takes, size](FunctionId id) {
           Emitter emitter(context, id);
           takes ? defineTake(emitter, size) : defineReturn(emitter, size);
         });
}

} // namespace

ValueId takeCell(Emitter& emitter, uint64_t size) {
  return emitter.call({.callee = functionFor(emitter.context, HeapRole::TakesCell, size)}).front();
}

void returnCell(Emitter& emitter, ValueId cell, uint64_t size) {
  emitter.call(
      {.callee = functionFor(emitter.context, HeapRole::ReturnsCell, size), .arguments = cell});
}

} // namespace glen::lower
