#include "lower/scratch.h"

#include "lower/bounds.h"
#include "lower/heap.h"
#include "lower/runtime_calls.h"
#include "runtime/abi.h"

namespace glen::lower {

Scratch allocateScratch(Emitter& emitter, ir::TypeId element, ValueId count, ValueId site) {
  constexpr uint64_t MostStackBytes = 16 << 10;
  auto alignment = static_cast<uint8_t>(
      std::max<uint32_t>(emitter.layoutOf(element).alignment, abi::CellAlignment));
  checkSize(emitter, count, site);
  uint64_t elementSize = emitter.layoutOf(element).size;
  if (auto known = emitter.constantOf(count); known && *known * elementSize <= MostStackBytes) {
    ValueId memory = emitter.slot(*known * elementSize, alignment);
    emitter.add(Void, ZeroBytes{memory, emitter.i64(*known * elementSize), alignment});
    return {{memory, eternalGuard(emitter), count}};
  }

  ValueId size =
      emitter.binary(BinaryOp::Multiply, emitter.widenIndex(count), emitter.i64(elementSize));
  ValueId isLarge = emitter.compare(Comparison::GreaterUnsigned, size, emitter.i64(MostStackBytes));
  ValueId savedStack = emitter.intrinsic(IntrinsicKind::StackPointer, Pointer);
  ValueId stackSize = emitter.select(isLarge, emitter.i64(0), size);
  ValueId onStack = emitter.add(Pointer, GrowStack{stackSize, alignment});
  emitter.add(Void, ZeroBytes{onStack, stackSize, alignment});

  ValueId chosen = emitter.slot(Pointer.bytes(), Pointer.bytes(), Pointer);
  emitter.storeScalar(onStack, chosen);
  auto takeFromHeap = [&] {
    emitter.storeScalar(
        callRuntime(emitter, Runtime::AllocateScratch, {size, emitter.i32(alignment)}), chosen);
  };
  emitter.when(isLarge, takeFromHeap, /*isRare=*/true);
  return {{emitter.loadScalar(Pointer, chosen), eternalGuard(emitter), count}, savedStack, isLarge};
}

void freeScratch(Emitter& emitter, const Scratch& scratch) {
  if (!scratch.savedStack) return;
  auto giveBack = [&] { callRuntime(emitter, Runtime::FreeScratch, scratch.span.first); };
  emitter.when(scratch.isOnHeap, giveBack, /*isRare=*/true);
  emitter.intrinsic(IntrinsicKind::RestoreStack, Void, scratch.savedStack);
}

} // namespace glen::lower
