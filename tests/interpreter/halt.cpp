#include "tests/interpreter/halt.h"

namespace glen::interpreter {
namespace {

StringRef nameOf(Rule rule) {
  switch (rule) {
    case Rule::Dead: return "dead";
    case Rule::Unset: return "unset";
    case Rule::DoubleFree: return "double_free";
    case Rule::Bounds: return "bounds";
    case Rule::Type: return "type";
    case Rule::Unreachable: return "unreachable";
    case Rule::Frozen: return "frozen";
    case Rule::ReadOnly: return "read_only";
    case Rule::FrozenMark: return "frozen_mark";
    case Rule::Isolate: return "isolate";
    case Rule::Race: return "race";
  }
  llvm_unreachable("every rule has a name");
}

} // namespace

void stop(Rule rule, const std::string& message, Location noteLocation, std::string note) {
  throw Halt{.status = StopStatus,
             .message = format("stop[{0}]: {1}", nameOf(rule), message),
             .noteLocation = noteLocation,
             .note = std::move(note)};
}

void trap(StringRef kind, const std::string& message) {
  throw Halt{TrapStatus, format("trap[{0}]: {1}", kind, message)};
}

void trapTooLong() {
  throw Halt{.status = TrapStatus,
             .message = format("trap[memory]: a length cannot exceed {0}", INT32_MAX),
             .hasPosition = false};
}

void unsupported(const std::string& need) {
  throw Halt{UnsupportedStatus, "unsupported: the program needs " + need};
}

void overBudget(StringRef resource) {
  throw Halt{OverBudgetStatus, format("budget[{0}]: the interpreter's budget is spent", resource)};
}

void deadlock() { throw Halt{OverBudgetStatus, "deadlock: every task waits for another"}; }

void exitProgram(int status) { throw Halt{status}; }

} // namespace glen::interpreter
