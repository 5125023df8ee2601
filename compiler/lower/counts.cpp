#include "lower/counts.h"

#include "lower/heap.h"
#include "lower/runtime_calls.h"
#include "runtime/abi.h"

namespace glen::lower {
namespace {

/// Where a change of count goes on: `last` is absent for one that adds a copy.
struct Outcomes {
  BlockId last;
  BlockId done;
};

int changeOf(Outcomes outcomes) { return outcomes.last ? -1 : 1; }

/// In a parallel loop, changes the thread's own count of the cell, or else asks the runtime.
void changePending(Emitter& emitter, ValueId cell, ValueId table, Outcomes outcomes) {
  AliasClassId counts = emitter.context.aliasClasses.of(Hidden::Count);
  ValueId address = emitter.cast(CastKind::Reinterpret, cell, I64);
  ValueId position = emitter.binary(BinaryOp::And, address, emitter.i64(abi::PendingSlotMask));
  ValueId slot = emitter.add(Pointer, Offset{table, position, 1, /*isInBounds=*/true});
  ValueId counter = emitter.offsetBy(slot, offsetof(abi::PendingCopies, copies));
  ValueId copies = emitter.loadScalar(I64, counter, counts);
  ValueId misses =
      emitter.compare(Comparison::NotEqual, emitter.loadScalar(I64, slot, counts), address);
  if (outcomes.last)
    misses = emitter.binary(BinaryOp::Or, misses, emitter.compareToZero(Comparison::Equal, copies));

  auto askRuntime = [&] {
    if (!outcomes.last) {
      callRuntime(emitter, Runtime::RetainInParallel, cell);
      return emitter.jump(outcomes.done);
    }
    ValueId wasLast = callRuntime(emitter, Runtime::ReleaseInParallel, cell);
    emitter.branch(emitter.compareToZero(Comparison::NotEqual, wasLast), outcomes.last,
                   outcomes.done);
  };
  emitter.when(misses, askRuntime, /*isRare=*/true);
  emitter.storeScalar(emitter.plus(copies, changeOf(outcomes)), counter, counts);
  emitter.jump(outcomes.done);
}

/// Ends the block. A count of zero marks a constant, and never changes.
void changeCount(Emitter& emitter, ValueId cell, Outcomes outcomes) {
  if (emitter.context.source.usesThreads) {
    ValueId table =
        emitter.loadScalar(Pointer, threadField(emitter, offsetof(abi::ThreadState, pendingCopies)),
                           emitter.context.aliasClasses.of(Hidden::Heap));
    emitter.when(emitter.compareToZero(Comparison::NotEqual, table),
                 [&] { changePending(emitter, cell, table, outcomes); });
  }
  ValueId count = loadHidden(emitter, cell, Hidden::Count);
  emitter.when(emitter.compareToZero(Comparison::Equal, count),
               [&] { emitter.jump(outcomes.done); });
  storeHidden(emitter, cell, Hidden::Count, emitter.plus(count, changeOf(outcomes)));
  if (!outcomes.last) return emitter.jump(outcomes.done);
  emitter.branch(emitter.compare(Comparison::Equal, count, emitter.i32(1)), outcomes.last,
                 outcomes.done);
}

} // namespace

void addCopy(Emitter& emitter, ValueId cell) {
  BlockId done = emitter.addBlock("done");
  changeCount(emitter, cell, {.done = done});
  emitter.begin(done);
}

void removeCopy(Emitter& emitter, ValueId cell, llvm::function_ref<void()> emitFree) {
  Outcomes outcomes{emitter.addBlock("last"), emitter.addBlock("done")};
  changeCount(emitter, cell, outcomes);
  emitter.begin(outcomes.last);
  emitFree();
  emitter.jump(outcomes.done);
  emitter.begin(outcomes.done);
}

} // namespace glen::lower
