// The isolates that one function has opened for calls.
#pragma once

#include "tests/interpreter/object_graph.h"
#include "tests/interpreter/places.h"

namespace glen::interpreter {

/// Instructions are named by their results, as in `FunctionRules`. A `user` is one that isolates
/// were opened for, and `operands` are its operands.
class Openings {
public:
  explicit Openings(Frame& frame) : frame_(frame) {}

  /// Notes that the instruction `opening` opens the isolate at `address`.
  void open(ir::LocalId opening, const Address& address);
  /// Freezes, in the innermost scope, the isolates that are opened with `.imm`.
  void beginUse(ir::LocalId user, ArrayRef<ir::LocalId> operands);
  /// Stops the run if a pointer crosses the boundary of one of the isolates, now that `user` has
  /// given `result`.
  void endUse(ir::LocalId user, ArrayRef<ir::LocalId> operands, ArrayRef<Scalar> result);

private:
  struct Opening {
    Address address;
    /// Another operand held a borrow of the whole isolate when the use began.
    bool isBorrowed = false;
  };

  TypedValue isolateOf(ir::LocalId opening);
  SmallVector<TypedValue> valuesExcept(ArrayRef<ir::LocalId> operands, ir::LocalId excluded);

  Frame& frame_;
  DenseMap<ir::LocalId, Opening> openings_;
};

} // namespace glen::interpreter
