// Constants, as operands and as read-only data.
#pragma once

#include "lower/emitter.h"

namespace glen::lower {

Value constantOf(Emitter& emitter, const ir::Constant& value, ir::TypeId type);

/// Gives the data that has the same contents, if there is some already.
DataId addConstant(Context& context, Data data);
/// Read-only text that ends in a NUL.
DataId addText(Context& context, StringRef text);
/// The variable that holds a computed `const`.
DataId globalOf(Context& context, ir::GlobalId id);

/// The bytes of a value of the runtime's, which must have no padding.
template <typename T>
StringRef bytesOf(const T& value) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(&value), sizeof(T)};
}

} // namespace glen::lower
