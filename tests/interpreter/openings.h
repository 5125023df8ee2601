// The isolates that one call has open. Instantiation has made each `Open` a call of the library and
// then a read of the contents, and each `Close` another call. Both calls take the same local, which
// refers to the isolate's state.
#pragma once

#include "tests/interpreter/frame.h"
#include "tests/interpreter/object_graph.h"

namespace glen::interpreter {

class Openings {
public:
  explicit Openings(Frame& frame) : frame_(frame), machine_(frame.machine) {}

  /// Comes after the call that counts an opening.
  void expectContents(const ir::Instruction& call) { counted_ = &call; }
  /// Comes after every read. That of an isolate's contents freezes them, if `.imm` opens it.
  void noteRead(const Shape& shape, ArrayRef<Scalar> value) {
    if (counted_) open(*std::exchange(counted_, nullptr), shape, value);
  }
  /// Comes after the call that ends an opening. If that was the isolate's last, it stops the run
  /// unless the isolate is apart from all that this call and its caller can still use.
  void close(const ir::Instruction& call);

private:
  struct Opening {
    Location location;
    const Shape* shape = nullptr;
    /// The isolate may move while it is open, but what it has in place does not change.
    Value contents;
    AllocationSet firstMembers;
    AllocationSet frozen;
  };

  void open(const ir::Instruction& call, const Shape& shape, ArrayRef<Scalar> contents);
  void checkApart(const Opening& opening, const ir::Instruction& call);
  ArrayRef<ir::LocalId> localsInUseAfter(const ir::Instruction& call);

  Frame& frame_;
  Machine& machine_;
  const ir::Instruction* counted_ = nullptr;
  /// By the local that refers to the state.
  DenseMap<ir::LocalId, Opening> openings_;
};

} // namespace glen::interpreter
