#pragma once

#include "lower/builder.h"
#include "lower/context.h"

namespace glen::lower {

/// A builder with the program around it, which is what every step of lowering works on.
struct Emitter : Builder {
  Emitter(Context& context, FunctionId id)
      : Builder(context.module, id), context(context), types(context.types) {}

  const Layout& layoutOf(ir::TypeId type) { return context.layouts.of(type); }
  const Representation& representationOf(ir::TypeId type) {
    return context.representations.of(type);
  }

  Context& context;
  ir::Types& types;
  /// Calls that are emitted now should be inlined only if that makes the code smaller.
  bool isOffHotPath = false;
  /// The sites that this function has named, and the number to try for the next.
  DenseMap<Location, uint32_t> siteNumbers;
  uint32_t nextSite = 0;
};

} // namespace glen::lower
