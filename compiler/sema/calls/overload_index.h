// Narrows a name's many overloads to the few that a call's arguments could fit.
#pragma once

#include "sema/declare/names.h"

namespace glen::sema {

class OverloadIndex {
public:
  OverloadIndex(const Names& names, ir::Program& program) : names_(names), program_(program) {}

  /// Gives, in `storage` if need be, at least the overloads that could take arguments of these
  /// types, and every constructor. An absent type could be any. All functions must be declared.
  ArrayRef<Names::Entry> narrow(Symbol name, ArrayRef<ir::TypeId> arguments,
                                SmallVector<Names::Entry>& storage);
  ArrayRef<Names::Entry> constructorsNamed(Symbol name);

private:
  /// The overloads by the key of their parameter at one position; the absent key takes anything.
  using Buckets = DenseMap<ir::TypeId, std::vector<Names::Entry>>;

  const Buckets& bucketsOf(Symbol name, size_t position);
  ir::TypeId coreOf(ir::TypeId type) const;
  ir::TypeId keyOf(ir::TypeId parameter) const;

  const Names& names_;
  ir::Program& program_;
  DenseMap<std::pair<Symbol, size_t>, Buckets> buckets_;
  DenseMap<Symbol, std::vector<Names::Entry>> constructors_;
};

} // namespace glen::sema
