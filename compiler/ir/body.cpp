#include "ir/body.h"

namespace glen::ir {

StringRef opName(Op op) {
  static constexpr const char* names[] = {
#define GLEN_OP(Name, text, consumes) text,
#include "ir/ops.def"
  };
  return names[static_cast<size_t>(op)];
}

bool consumesOperands(Op op) {
  static constexpr bool table[] = {
#define GLEN_OP(Name, text, consumes) consumes,
#include "ir/ops.def"
  };
  return table[static_cast<size_t>(op)];
}

} // namespace glen::ir
