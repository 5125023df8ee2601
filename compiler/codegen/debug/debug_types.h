// Describes Glen's types in DWARF. runtime/debug/gdb_printers.py relies on the names of members.
#pragma once

#include "codegen/llvm.h"
#include "mono/module.h"

#include "llvm/IR/DIBuilder.h"

namespace glen::codegen {

class DebugTypes {
public:
  DebugTypes(llvm::DIBuilder& builder, mono::Module& module)
      : builder_(builder), module_(module), types_(module.types), layouts_(module.layouts) {}

  /// The type as its bytes lie in memory.
  llvm::DIType* stored(ir::TypeId id);

  /// How to show a variable: its type, and the steps from its slot to the value's address.
  struct Shown {
    llvm::DIType* type = nullptr;
    SmallVector<uint64_t, 8> steps;
  };
  /// Shows an object or a `ref` as what it points to, and a string or a sequence as an array, so
  /// that a debugger needs no script for `ship.name` or `items[2]`. gdb cannot follow such arrays
  /// inside other arrays, so deeper values are `stored`.
  Shown shown(ir::TypeId id);

  /// Describes the members of every type that has been named so far.
  void finish();

private:
  using Members = SmallVector<llvm::Metadata*>;

  llvm::DIType* describe(ir::TypeId id);
  bool needsMembers(ir::TypeId id);
  llvm::DIType* cellOf(ir::TypeId type);
  llvm::DICompositeType* addStruct(StringRef name, uint64_t size);
  Members membersOf(ir::TypeId id, llvm::DICompositeType* whole);
  Members membersOfCell(ir::TypeId id, llvm::DICompositeType* whole);
  Members fieldsOf(ir::TypeId id, uint32_t variant, llvm::DICompositeType* whole,
                   bool areShown = false);
  Members variantsOf(ir::TypeId id, llvm::DICompositeType* whole);
  Members implementersOf(ir::TypeId interface, llvm::DICompositeType* whole);
  llvm::DIDerivedType* member(llvm::DICompositeType* whole, StringRef name, uint64_t offset,
                              llvm::DIType* type);
  llvm::DIType* pointerTo(llvm::DIType* type);
  llvm::DIType* arrayOf(ir::TypeId element, uint64_t count);
  llvm::DIType* enumeration(ArrayRef<llvm::Metadata*> cases, ir::TypeId storage);
  llvm::DIType* sequenceOf(ir::TypeId id);
  llvm::DIType* showStruct(ir::TypeId id);

  llvm::DIBuilder& builder_;
  mono::Module& module_;
  ir::Types& types_;
  mono::Layouts& layouts_;
  DenseMap<ir::TypeId, llvm::DIType*> stored_;
  DenseMap<ir::TypeId, llvm::DIType*> cells_;
  DenseMap<ir::TypeId, llvm::DIType*> shownStructs_;
  /// Types refer to one another, so members are described later.
  std::vector<std::pair<llvm::DICompositeType*, std::function<Members()>>> pending_;
};

} // namespace glen::codegen
