#include "lower/loans.h"

#include "lower/heap.h"
#include "lower/runtime_calls.h"
#include "lower/walks.h"
#include "runtime/abi.h"

namespace glen::lower {
namespace {

/// Gives `emitUse` the guard of each view that the value at `address` holds, or has a `ref` to.
void forEachGuard(Emitter& emitter, const Address& address,
                  llvm::function_ref<void(ValueId guard)> emitUse) {
  ir::Types& types = emitter.types;
  const ir::Type& type = types[address.type];
  if (!type.isRef() && !type.isSpan()) {
    if (!types.isView(address.type)) return;
    return visitParts(emitter, originalOf(emitter, address),
                      {[&](ir::TypeId part) { return types.isView(part); },
                       [&](const Address& part) { forEachGuard(emitter, part, emitUse); }});
  }
  RefValue start = emitter.context.representations.startOf(peek(emitter, address), address.type);
  emitUse(start.guard);
  // A view lies only on the stack, so a `ref` to one is never stale.
  if (types.isRefToView(address.type))
    forEachGuard(emitter, {start.address, type.element()}, emitUse);
}

} // namespace

ValueId lendArray(Emitter& emitter, ValueId guard, ir::TypeId element) {
  ValueId isMarked = emitter.slot(I32.bytes(), I32.bytes(), I32);
  emitter.storeScalar(emitter.i32(0), isMarked);
  uint64_t size = emitter.layoutOf(element).size;
  forGuardedArray(emitter, guard, [&](ValueId cell) {
    emitter.when(emitter.compare(Comparison::Equal, loadHidden(emitter, cell, Hidden::Loan),
                                 emitter.i32(size)),
                 [&] {
                   storeHidden(emitter, cell, Hidden::Loan, emitter.i32(size | abi::LentMark));
                   emitter.storeScalar(emitter.i32(1), isMarked);
                 });
  });
  return emitter.compareToZero(Comparison::NotEqual, emitter.loadScalar(I32, isMarked));
}

void returnArray(Emitter& emitter, ValueId guard) {
  forGuardedArray(emitter, guard, [&](ValueId cell) {
    ValueId size = emitter.binary(BinaryOp::And, loadHidden(emitter, cell, Hidden::Loan),
                                  emitter.i32(~abi::LentMark));
    storeHidden(emitter, cell, Hidden::Loan, size);
  });
}

void trapIfLent(Emitter& emitter, ValueId cell, ValueId site) {
  ValueId isFree =
      emitter.compare(Comparison::LessUnsigned, loadHidden(emitter, cell, Hidden::Loan),
                      emitter.i32(abi::LentMark));
  trapUnless(emitter, isFree, Runtime::TrapLent, site);
}

void trapIfShowsLent(Emitter& emitter, const Address& address, ValueId site) {
  forEachGuard(emitter, address, [&](ValueId guard) {
    forGuardedArray(emitter, guard, [&](ValueId cell) { trapIfLent(emitter, cell, site); });
  });
}

void holdShown(Emitter& emitter, const Address& address, ValueId step, ValueId site) {
  forEachGuard(emitter, address, [&](ValueId guard) {
    forOtherGuardedCell(emitter, guard, [&](ValueId cell) {
      ValueId hasCopy = callRuntime(emitter, Runtime::HoldShown, {cell, step});
      emitter.when(
          emitter.compareToZero(Comparison::Equal, hasCopy),
          [&] {
            trapAs(emitter, "stale",
                   "an iteration dropped the string or array that a view in this loop shows", site);
          },
          /*isRare=*/true);
    });
  });
}

} // namespace glen::lower
