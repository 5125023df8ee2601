#pragma once

#include "tools/bind/libclang.h"
#include "tools/bind/names.h"

#include "llvm/ADT/StringMap.h"

namespace glen::tools::bind {

/// Names C's typedefs, structs, unions and enums, which share one scope in Glen. It looks at all
/// the declarations, so a name does not depend on which of them are bound.
class TypeNames {
public:
  explicit TypeNames(ArrayRef<CXCursor> declarations);

  /// A typedef that gives a struct its only name, or the name that it has, shares it with that.
  /// An enum that has no name at all gets none.
  std::string of(CXCursor declaration);
  /// Names the type of a field, if it has no name.
  void suggest(CXType type, StringRef name);

private:
  void nameTag(CXCursor tag);

  Scope scope_{NameKind::Type};
  DenseMap<Identity, std::string> names_;
  llvm::StringMap<CXCursor> typedefs_;
  llvm::StringMap<CXCursor> functions_;
};

} // namespace glen::tools::bind
