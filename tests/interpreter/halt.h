// The ways in which a run ends before its entry function returns.
#pragma once

#include "support/source.h"

namespace glen::interpreter {

inline constexpr int CompileErrorStatus = 1;
inline constexpr int TrapStatus = 101;
inline constexpr int StopStatus = 110;
inline constexpr int UnsupportedStatus = 111;
inline constexpr int OverBudgetStatus = 112;
inline constexpr int LeakStatus = 113;

/// Thrown from wherever a run ends. The catcher adds the position of the current instruction.
struct Halt {
  int status = 0;
  /// What follows the position, such as `trap[bounds]: ...`. Empty for a call of `exit`.
  std::string message;
  bool hasPosition = true;
  /// Another place that is involved, if any, and what happened there.
  Location noteLocation;
  std::string note;
};

/// The rules that no program without `unsafe` can break, if the compiler's checks are sound.
enum class Rule : uint8_t {
  /// Memory is used after it was freed, or after its scope ended.
  Dead,
  /// A place that holds no value is used: it was moved from, or never set.
  Unset,
  DoubleFree,
  /// An access that no check guarded lies outside its array or allocation.
  Bounds,
  /// A value is used as a struct or a variant that it is not.
  Type,
  /// An `Unreachable` instruction is reached.
  Unreachable,
  /// Frozen or constant data is written or freed.
  Frozen,
  /// Data is written or freed through a pointer in a read-only region.
  ReadOnly,
  /// The target of a local changes while `Local::frozenAtDepth` tells the optimizer that it cannot.
  FrozenMark,
  /// A pointer crosses the boundary of an isolate.
  Isolate,
  /// Two iterations of a parallel loop access one place, and at least one writes; or a task
  /// accesses what is not its own.
  Race,
};

[[noreturn]] void stop(Rule rule, const std::string& message, Location noteLocation = {},
                       std::string note = {});
[[noreturn]] void trap(StringRef kind, const std::string& message);
/// The trap for a length past the greatest `int`, which has no position.
[[noreturn]] void trapTooLong();
/// `need` completes "the program needs ...".
[[noreturn]] void unsupported(const std::string& need);
[[noreturn]] void overBudget(StringRef resource);
/// A compiled program would wait for ever, so this has the status of a run that is too long.
[[noreturn]] void deadlock();
[[noreturn]] void exitProgram(int status);

} // namespace glen::interpreter
