// The checks of indices, slices and sizes.
#pragma once

#include "lower/emitter.h"

namespace glen::lower {

/// `index` is of any integer type.
void checkIndex(Emitter& emitter, ValueId index, ir::TypeId type, ValueId length, ValueId site);
void checkSlice(Emitter& emitter, ValueId start, ValueId count, ValueId length, ValueId site);
void checkSize(Emitter& emitter, ValueId size, ValueId site);

} // namespace glen::lower
