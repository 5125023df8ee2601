// The isolates that one function has opened for calls.
#pragma once

#include "tests/interpreter/object_graph.h"
#include "tests/interpreter/places.h"

namespace glen::interpreter {

/// Instructions are named by their results, as in `FunctionRules`.
class Openings {
public:
  explicit Openings(Frame& frame) : frame_(frame) {}

  /// Notes that the instruction `opening` opens the isolate at `address`.
  void open(ir::LocalId opening, const Address& address);
  /// Freezes, in the innermost scope, the isolates that are opened with `.imm` for `user`.
  void freezeImmutable(ir::LocalId user);
  /// Stops the run if a pointer crosses the boundary of an isolate that was opened for `user`, now
  /// that it has given `result`. `operands` are its operands.
  void checkAfterUse(ir::LocalId user, ArrayRef<Scalar> result, ArrayRef<ir::LocalId> operands);

private:
  TypedValue isolateOf(ir::LocalId opening);

  Frame& frame_;
  DenseMap<ir::LocalId, Address> addresses_;
};

} // namespace glen::interpreter
