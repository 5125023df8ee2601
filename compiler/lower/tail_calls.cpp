#include "lower/tail_calls.h"

namespace glen::lower {

bool isTailCall(const ir::Body& body, const ir::Instruction& call, ArrayRef<ir::Instruction> rest) {
  using ir::Op;
  constexpr size_t LongestWay = 32;
  ir::LocalId holder = call.result;
  for (size_t step = 0; step < LongestWay; ++step) {
    const ir::Instruction& next = rest.consume_front();
    if (next.op == Op::Return) return next.operand() == holder;
    if (next.op == Op::Jump)
      rest = body.blocks[next.targets[0]].instructions;
    else if (next.op == Op::Init && next.operand() == holder)
      holder = next.place.base;
    else if (next.op == Op::Move && next.place.base == holder)
      holder = next.result;
    else
      return false;
  }
  return false;
}

} // namespace glen::lower
