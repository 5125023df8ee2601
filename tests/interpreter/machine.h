// The state of one run. The logic is in free functions, behind the other headers.
#pragma once

#include "tests/interpreter/freezer.h"
#include "tests/interpreter/overlays.h"
#include "tests/interpreter/race_detector.h"
#include "tests/interpreter/scheduler.h"
#include "tests/interpreter/shared_objects.h"

#include "llvm/ADT/EquivalenceClasses.h"

namespace glen::interpreter {

/// Where each local of a function lies in its frame.
struct FrameLayout {
  struct Slot {
    const Shape* shape = nullptr;
    size_t offset = 0;
  };

  IdVector<ir::LocalId, Slot> locals;
  /// In scalars.
  size_t size = 0;
  /// Whether any local has a `frozenAtDepth`.
  bool hasFrozenMarks = false;
};

struct Machine {
  Machine(mono::Module& module, const RegionRules& rules, std::vector<std::string> arguments,
          uint64_t steps)
      : module(module), types(module.types), rules(rules), arguments(std::move(arguments)),
        shapes(types, rules, layouts), budget(steps), memory(budget), freezer(memory) {}

  mono::Module& module;
  ir::Types& types;
  const RegionRules& rules;
  /// The first is the program's name.
  std::vector<std::string> arguments;

  /// Only `sizeOf`, `alignOf`, overlays and raw memory need these.
  lower::Layouts layouts{module};
  Shapes shapes;
  Overlays overlays{types, layouts};
  Budget budget;
  Memory memory;
  Freezer freezer;
  RaceDetector races;

  /// The position of the current instruction, or for one in the library, of the user's call.
  Location site;
  /// The number of calls in progress.
  uint32_t depth = 0;
  /// The steps that the running task has taken since another ran.
  uint64_t stepsOfTurn = 0;

  DenseMap<ir::GlobalId, AllocationId> globals;
  DenseMap<Symbol, Pointer> stringLiterals;
  DenseMap<std::pair<const ir::Constant*, ir::TypeId>, Pointer> spanLiterals;
  /// Each is made when its function is first called.
  StableVector<ir::FunctionId, std::optional<FrameLayout>> frameLayouts;
  /// For each instruction that has ended an opening, the locals that must not point into it then.
  DenseMap<const ir::Instruction*, std::vector<ir::LocalId>> localsInUse;

  /// The buffers that compiled code may have merged by appending in place. See strings.h.
  llvm::EquivalenceClasses<uint32_t> joinedBuffers;
  /// What the interpolation in progress has appended.
  std::string interpolatedText;
  uint64_t seedsGiven = 0;

  /// A pointer to a function leads to an empty constant that stands for it.
  DenseMap<ir::FunctionId, AllocationId> functionAddresses;
  /// For raw memory, the object that views of it were last tied to.
  DenseMap<AllocationId, AllocationId> ownersOfForeignMemory;
  /// Where each task keeps what `errno` gives.
  DenseMap<TaskId, Pointer> errorNumbers;
  SharedObjects shared;
  /// It comes last, so that the tasks end before anything that they use.
  Scheduler scheduler;
};

} // namespace glen::interpreter
