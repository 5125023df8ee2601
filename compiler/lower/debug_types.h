// Describes Glen's types for a debugger. runtime/debug/gdb_printers.py relies on the names of
// members.
#pragma once

#include "lower/layout.h"
#include "lower/module.h"
#include "lower/type_ids.h"
#include "mono/module.h"

namespace glen::lower {

class DebugTypes {
public:
  DebugTypes(mono::Module& source, Layouts& layouts, const TypeIds& typeIds, Module& module)
      : source_(source), types_(source.types), layouts_(layouts), typeIds_(typeIds),
        described_(module.debugTypes) {}

  /// The type as its bytes lie in memory.
  DebugTypeId stored(ir::TypeId id);

  /// How to show a variable: its type, and the steps from its slot to the value's address.
  struct Shown {
    DebugTypeId type;
    DebugSteps steps;
  };
  /// Shows an object or a `ref` as what it points to, and a string or a sequence as an array, so
  /// that a debugger needs no script for `ship.name` or `items[2]`. gdb cannot follow such arrays
  /// inside other arrays, so deeper values are `stored`.
  Shown shown(ir::TypeId id);

  /// Describes the members of every type that has been named so far.
  void finish();

private:
  using Members = std::vector<DebugMember>;
  using Cases = decltype(DebugType::cases);

  // debug_stored_types.cpp
  DebugTypeId describe(ir::TypeId id);
  bool needsMembers(ir::TypeId id);
  DebugTypeId cellOf(ir::TypeId type);
  DebugTypeId addStruct(std::string name, uint64_t size, Members members = {});
  Members membersOf(ir::TypeId id);
  Members membersOfCell(ir::TypeId id);
  Members fieldsOf(ir::TypeId id, uint32_t variant, bool areShown = false);
  Members variantsOf(ir::TypeId id);
  Members implementersOf(ir::TypeId interface);
  DebugTypeId pointerTo(DebugTypeId type);
  DebugTypeId arrayOf(DebugTypeId element, uint64_t count);
  DebugTypeId enumeration(Cases cases, ir::TypeId storage);

  // debug_shown_types.cpp
  DebugTypeId sequenceOf(ir::TypeId id);
  DebugSteps stepsToObject(ir::TypeId id);
  DebugTypeId showStruct(ir::TypeId id);
  uint64_t firstFieldOf(ir::TypeId object) {
    return layouts_.ofFields(object).offsets.front().front();
  }

  mono::Module& source_;
  ir::Types& types_;
  Layouts& layouts_;
  const TypeIds& typeIds_;
  StableVector<DebugTypeId, DebugType>& described_;
  DenseMap<ir::TypeId, DebugTypeId> stored_;
  DenseMap<ir::TypeId, DebugTypeId> cells_;
  DenseMap<ir::TypeId, DebugTypeId> shownStructs_;
  /// Types refer to one another, so members are described later.
  std::vector<std::pair<DebugTypeId, std::function<Members()>>> pending_;
};

} // namespace glen::lower
