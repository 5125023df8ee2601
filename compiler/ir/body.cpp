#include "ir/body.h"

namespace glen::ir {

StringRef opName(Op op) {
  static constexpr const char* names[] = {
#define GLEN_OP(Name, text, consumes, DetailKind) text,
#include "ir/ops.def"
  };
  return names[static_cast<size_t>(op)];
}

bool consumesOperands(Op op) {
  static constexpr bool table[] = {
#define GLEN_OP(Name, text, consumes, DetailKind) consumes,
#include "ir/ops.def"
  };
  return table[static_cast<size_t>(op)];
}

Detail::Kind detailOf(Op op) {
  static constexpr Detail::Kind kinds[] = {
#define GLEN_OP(Name, text, consumes, DetailKind) Detail::Kind::DetailKind,
#include "ir/ops.def"
  };
  return kinds[static_cast<size_t>(op)];
}

} // namespace glen::ir
