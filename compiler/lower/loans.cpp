#include "lower/loans.h"

#include "lower/heap.h"
#include "lower/runtime_calls.h"
#include "lower/walks.h"
#include "runtime/abi.h"

namespace glen::lower {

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
  ir::Types& types = emitter.types;
  const ir::Type& type = types[address.type];
  if (!type.isRef() && !type.isSpan()) {
    if (!types.isView(address.type)) return;
    return visitParts(emitter, originalOf(emitter, address),
                      {[&](ir::TypeId part) { return types.isView(part); },
                       [&](const Address& part) { trapIfShowsLent(emitter, part, site); }});
  }
  RefValue start = emitter.context.representations.startOf(peek(emitter, address), address.type);
  forGuardedArray(emitter, start.guard, [&](ValueId cell) { trapIfLent(emitter, cell, site); });
  // A view lies only on the stack, so a `ref` to one is never stale.
  if (types.isRefToView(address.type))
    trapIfShowsLent(emitter, {start.address, type.element()}, site);
}

} // namespace glen::lower
