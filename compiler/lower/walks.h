// What the generated functions that walk a whole value have in common.
#pragma once

#include "lower/memory.h"

namespace glen::lower {

/// What to do with each part of a value whose type `hasWork` accepts.
struct PartVisitor {
  llvm::function_ref<bool(ir::TypeId)> hasWork;
  llvm::function_ref<void(const Address&)> visit;
};

/// Visits the fields of the variant that `whole` holds, from first to last, or its elements, from
/// last to first.
void visitParts(Emitter& emitter, const Address& whole, PartVisitor visitor);
void visitElements(Emitter& emitter, const Address& first, ValueId count, PartVisitor visitor);

/// A chain may be longer than the stack is deep. So where the stack is low, the current function,
/// which takes `pointer` and `site`, begins again on a new one, after `prepare`.
void moveToNewStackIfLow(Emitter& emitter, ValueId pointer, ValueId site,
                         llvm::function_ref<void()> prepare = nullptr);

} // namespace glen::lower
