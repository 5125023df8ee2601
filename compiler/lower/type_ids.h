#pragma once

#include "mono/module.h"

namespace glen::lower {

/// The numbers by which a cell's header tells its type at run time.
///
/// Only dispatch and the report of leaks read them. So the types that neither can ask about share
/// one number, and adding such a type to a program changes no other function's code.
class TypeIds {
public:
  TypeIds(const mono::Module& source, bool checksLeaks);

  uint32_t of(ir::TypeId type) const;
  /// The types that have a number of their own, in order from `abi::FirstTypeId`.
  ArrayRef<ir::TypeId> numbered() const { return numbered_; }

private:
  std::vector<ir::TypeId> numbered_;
  DenseMap<ir::TypeId, uint32_t> positions_;
};

} // namespace glen::lower
