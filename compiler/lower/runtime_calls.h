// Calls of the functions in runtime/abi.def.
#pragma once

#include "lower/emitter.h"

namespace glen::lower {

enum class Runtime : uint8_t {
#define GLEN_FUNCTION(Name, ...) Name,
#define GLEN_TRAP(Name, ...) Name,
#include "runtime/abi.def"
};

/// Gives the result, if there is one.
ValueId callRuntime(Emitter& emitter, Runtime which, ArrayRef<ValueId> arguments,
                    ArrayRef<AliasClassId> writes = {});

/// `arguments` runs in the block that traps, and gives what comes before the site.
void trapUnless(Emitter& emitter, ValueId isFine, Runtime trap, ValueId site,
                llvm::function_ref<Value()> arguments = nullptr);

/// The number by which a trap names `location`.
ValueId siteOf(Emitter& emitter, Location location);

/// The address of a field of this thread's `abi::ThreadState`.
ValueId threadField(Emitter& emitter, size_t offset);

/// The registers in which the C ABI passes a `str`.
std::array<ValueId, 2> registersOf(Emitter& emitter, const StrValue& text);
/// Ends the block with a trap of that kind.
void trapAs(Emitter& emitter, StringRef kind, StringRef message, ValueId site);

} // namespace glen::lower
