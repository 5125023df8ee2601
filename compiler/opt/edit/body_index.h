// Where each local of a body is defined and used, and what may run between two instructions.
#pragma once

#include "ir/types.h"

namespace glen::opt {

struct Position {
  auto operator<=>(const Position&) const = default;

  ir::BlockId block;
  uint32_t index = 0;
};

/// A loop's blocks are those from its header to its latch.
struct Loop {
  ir::BlockId header;
  ir::BlockId latch;
};

/// It describes the body as it is when the index is made.
class BodyIndex {
public:
  BodyIndex(ir::Types& types, const ir::Function& function);

  const ir::Body& body() const { return body_; }
  const ir::Instruction& operator[](Position at) const {
    return body_.blocks[at.block].instructions[at.index];
  }
  ir::TypeId typeOf(ir::LocalId id) const { return body_.locals[id].type; }
  bool isParameter(ir::LocalId id) const { return id.index < parameterCount_; }

  /// In source order. The `Init` of a variable is not a use of it.
  ArrayRef<Position> usesOf(ir::LocalId id) const { return locals_[id].uses; }
  /// The instruction that gives a local its first value, if there is only one.
  std::optional<Position> definitionOf(ir::LocalId id) const;
  /// The same, but null if it is not of this op.
  const ir::Instruction* definitionOf(ir::LocalId id, ir::Op op) const;
  /// Whether a `ref` is taken of the local, so that it can change unseen.
  bool isExposed(ir::LocalId id) const { return isExposed_[id]; }
  /// Whether the local keeps its first value for as long as it has one.
  bool isSteady(ir::LocalId id) const;

  ArrayRef<ir::BlockId> predecessorsOf(ir::BlockId id) const { return predecessors_[id]; }
  /// The position of the block's terminator.
  Position endOf(ir::BlockId id) const {
    return {id, static_cast<uint32_t>(body_.blocks[id].instructions.size() - 1)};
  }
  /// Whether every path from the entry to `later` has `earlier` on it.
  bool dominates(Position earlier, Position later) const;
  /// All that may run after the latest run of `start` and before one of `ends`, in source order.
  /// `start` must dominate them. An end is among these if it can come before an end, as in a loop.
  std::vector<Position> between(Position start, ArrayRef<Position> ends) const;
  /// All that may run after `start` and before any of `stops` has, in source order.
  std::vector<Position> after(Position start, ArrayRef<Position> stops) const;
  /// From the outermost inwards.
  SmallVector<Loop, 2> loopsAround(ir::BlockId id) const;

private:
  struct Facts {
    SmallVector<Position, 2> uses;
    SmallVector<Position, 1> definitions;
    bool isAssigned = false;
  };

  enum class Direction : uint8_t { Forward, Backward };

  SmallVector<Position, 2> neighboursOf(Position at, Direction direction) const;
  std::vector<Position> walk(ArrayRef<Position> from, ArrayRef<Position> stops,
                             Direction direction) const;
  void note(ir::Types& types, Position at);

  const ir::Body& body_;
  size_t parameterCount_;
  IdVector<ir::LocalId, Facts> locals_;
  IdVector<ir::LocalId, bool> isExposed_;
  IdVector<ir::BlockId, SmallVector<ir::BlockId, 2>> predecessors_;
  /// In the order of their headers.
  std::vector<Loop> loops_;
};

/// The number of instructions.
size_t sizeOf(const ir::Body& body);

} // namespace glen::opt
