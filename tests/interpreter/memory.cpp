#include "tests/interpreter/memory.h"

namespace glen::interpreter {

Memory::~Memory() {
  for (Allocation& allocation : allocations_) releaseScalars(allocation);
}

AllocationId Memory::add(Allocation allocation) {
  budget_.takeMemory(sizeof(Allocation));
  if (allocation.kind != Allocation::Kind::Local) provideScalars(allocation);
  return allocations_.add(allocation);
}

void Memory::reshape(AllocationId id, const Shape& element, uint32_t capacity) {
  Allocation& allocation = allocations_[id];
  releaseScalars(allocation);
  allocation.element = &element;
  allocation.length = allocation.capacity = capacity;
  provideScalars(allocation);
}

void Memory::end(AllocationId id, Location location) {
  Allocation& allocation = allocations_[id];
  releaseScalars(allocation);
  allocation.isLive = false;
  allocation.location = location;
}

void Memory::provideScalars(Allocation& allocation) {
  uint64_t count = uint64_t{allocation.capacity} * allocation.element->size;
  budget_.takeMemory(llvm::SaturatingMultiply<uint64_t>(count, sizeof(Scalar)));
  budget_.spendOnScalars(count);
  allocation.scalars = Scalars(new Scalar[count], count);
}

void Memory::releaseScalars(Allocation& allocation) {
  Scalars scalars = std::exchange(allocation.scalars, {});
  if (allocation.kind == Allocation::Kind::Local) return;
  budget_.returnMemory(scalars.size() * sizeof(Scalar));
  delete[] scalars.data();
}

} // namespace glen::interpreter
