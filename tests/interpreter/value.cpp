#include "tests/interpreter/value.h"

#include "tests/interpreter/halt.h"

namespace glen::interpreter {

void Scalar::stopOnKind() const {
  if (!hasValue()) stop(Rule::Unset, "this uses a value that was moved out or never set");
  stop(Rule::Type, "this uses a value as a type that it does not have");
}

} // namespace glen::interpreter
