// Which accesses can meet. Safe code has no type punning, so those of different scalars never do,
// nor those of different fields of objects.
#pragma once

#include "lower/module.h"
#include "lower/representation.h"

namespace glen::lower {

/// The fields of headers and of the runtime's state, at which no `ref` can point.
enum class Hidden : uint8_t { Generation, TypeId, Length, Capacity, Count, Heap, Loan };

class AliasClasses {
public:
  AliasClasses(Module& module, ir::Types& types);

  /// Lets an access of this type's scalars through a view meet any other access of a value.
  void allowPunning(ir::TypeId type, Representations& representations);

  AliasClassId of(Hidden field) const { return hidden_[llvm::to_underlying(field)]; }
  /// The length or the capacity of one type of array. Any other type gives the class of them all.
  AliasClassId of(Hidden field, ir::TypeId array);
  AliasClassId of(const Leaf& leaf, Container container);
  /// The classes of an array's length, capacity and elements.
  SmallVector<AliasClassId, 8> ofArray(ir::TypeId array, Representations& representations);

private:
  /// The kind and the width of a scalar, or 0 for any part of an enum.
  using ScalarKey = unsigned;

  static ScalarKey keyOf(const Leaf& leaf);
  AliasClassId ofScalar(const Leaf& leaf);

  IdVector<AliasClassId, AliasClass>& classes_;
  ir::Types& types_;
  std::array<AliasClassId, 7> hidden_;
  DenseMap<ScalarKey, AliasClassId> scalars_;
  DenseMap<std::pair<unsigned, ir::TypeId>, AliasClassId> headers_;
  DenseSet<ir::TypeId> punnedTypes_;
  DenseSet<ScalarKey> punned_;
  DenseMap<std::tuple<ScalarKey, ir::TypeId, uint32_t>, AliasClassId> contained_;
};

} // namespace glen::lower
