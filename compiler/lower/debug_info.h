// What `-g` tells a debugger, in the terms of DWARF. runtime/debug/gdb_printers.py relies on the
// names of members.
#pragma once

#include "lower/instructions.h"
#include "support/source.h"

namespace glen::lower {

using DebugTypeId = Id<struct DebugTypeTag>;
using DebugScopeId = Id<struct DebugScopeTag>;

/// The operations of a DWARF expression, each followed by its arguments.
using DebugSteps = std::vector<uint64_t>;

struct DebugMember {
  std::string name;
  uint64_t offset = 0;
  DebugTypeId type;
  /// Set for a bit field.
  uint32_t bits = 0;
};

struct DebugType {
  enum class Kind : uint8_t {
    /// Has an `encoding`.
    Basic,
    Pointer,
    /// Has `count` elements in place.
    Array,
    /// Has as many elements as `length` computes, at the address that `first` computes.
    Sequence,
    Struct,
    /// Has `cases`, and is stored as its `element`.
    Enumeration,
  };

  Kind kind;
  std::string name;
  uint64_t bytes = 0;
  unsigned encoding = 0;
  DebugTypeId element;
  uint64_t count = 0;
  DebugSteps first;
  DebugSteps length;
  std::vector<DebugMember> members;
  std::vector<std::pair<std::string, uint64_t>> cases;
};

/// Where a variable is in scope. The absent one is the whole function.
struct DebugScope {
  DebugScopeId parent;
  unsigned line = 0;
};

/// Line 0 is for code that stands for nothing in its function's file.
struct DebugPosition {
  unsigned line = 0;
  unsigned column = 0;
  DebugScopeId scope;
};

struct DebugVariable {
  Symbol name;
  DebugScopeId scope;
  unsigned line = 0;
  /// Counts from 1, and is 0 for a local.
  unsigned parameterNumber = 0;
  DebugTypeId type;
  /// From the variable's slot to the value that is shown.
  DebugSteps steps;
};

struct DebugFunction {
  std::string name;
  FileId file{0};
  /// 0 for a function that stands for nothing in the source.
  unsigned line = 0;
  DebugTypeId result;
  IdVector<DebugScopeId, DebugScope> scopes;
  IdVector<PositionId, DebugPosition> positions;
  IdVector<VariableId, DebugVariable> variables;
};

} // namespace glen::lower
