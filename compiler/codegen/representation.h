// How values are held in LLVM, and what LLVM is told about which accesses can meet.
#pragma once

#include "codegen/llvm.h"
#include "mono/layout.h"

#include "llvm/ADT/StringMap.h"

namespace glen::codegen {

/// One scalar of a value.
struct Leaf {
  uint64_t offset = 0;
  llvm::Type* type = nullptr;
  /// Part of an enum, whose variants share their bytes.
  bool isInEnum = false;
  /// The length of a span or string, which is never negative.
  bool isLength = false;
};

/// A small value travels as its leaves, so that LLVM can drop those that nothing uses.
/// A large one travels as its address.
struct Representation {
  SmallVector<Leaf, 3> leaves;
  bool isInMemory = false;
};

class Representations {
public:
  Representations(llvm::LLVMContext& context, ir::Types& types, mono::Layouts& layouts)
      : context_(context), types_(types), layouts_(layouts) {}

  const Representation& of(ir::TypeId type);
  /// The LLVM type of a number, a `bool` or a vector.
  llvm::Type* scalarType(ir::TypeId id);
  /// A `bool` is one bit in a register and one byte in memory.
  static llvm::Type* storedType(llvm::Type* type);

private:
  Representation compute(ir::TypeId id);
  void addLeaves(Representation& whole, ir::TypeId part, uint64_t offset);
  void addEnumLeaves(Representation& whole, ir::TypeId type);

  llvm::LLVMContext& context_;
  ir::Types& types_;
  mono::Layouts& layouts_;
  DenseMap<ir::TypeId, std::unique_ptr<Representation>> known_;
};

/// The fields of headers and of the runtime's state, at which no `ref` can point.
enum class Hidden : uint8_t { Generation, TypeId, Length, Capacity, Count, Heap };

/// Where in the heap an access is known to be: in one field of one kind of object, or in one kind
/// of array. An access through a view has none, and may meet any of the same scalar type.
struct Container {
  ir::TypeId type;
  uint32_t field = 0;
};

/// Safe code has no type punning, so accesses of different scalar types never meet.
class AliasTags {
public:
  AliasTags(llvm::LLVMContext& context, ir::Types& types);

  /// Lets an access of this type's scalars through a view meet any other access of a value.
  void allowPunning(ir::TypeId type, Representations& representations);

  llvm::MDNode* of(Hidden field);
  /// For an access that may meet any value, but no header.
  llvm::MDNode* ofAnyData();
  llvm::MDNode* of(const Leaf& leaf, Container container);

  static bool isTyped(const llvm::MDNode* tag);
  static bool isHeader(const llvm::MDNode* tag);
  static bool canMeet(const llvm::MDNode* tag, const llvm::MDNode* other);

private:
  llvm::MDNode* node(StringRef name, llvm::MDNode* parent);

  llvm::MDBuilder builder_;
  ir::Types& types_;
  llvm::MDNode* root_;
  llvm::MDNode* data_;
  DenseMap<std::tuple<llvm::Type*, ir::TypeId, uint32_t>, llvm::MDNode*> tags_;
  std::array<llvm::MDNode*, 6> hidden_{};
};

} // namespace glen::codegen
