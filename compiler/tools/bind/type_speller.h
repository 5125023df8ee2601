#pragma once

#include "tools/bind/package.h"
#include "tools/bind/selection.h"
#include "tools/bind/type_names.h"

#include <deque>

namespace glen::tools::bind {

/// Writes C's types as Glen's, and keeps the declarations that they mention.
class TypeSpeller {
public:
  TypeSpeller(const Selection& selection, TypeNames& names, RecordLayouts& layouts,
              std::vector<Omission>& omissions)
      : selection_(selection), names_(names), layouts_(layouts), omissions_(omissions) {}

  /// Why a typedef cannot be bound. Empty if it can.
  std::string obstacleToAlias(CXCursor alias);

  /// `type` has no obstacle to naming it. A function's type is written as that of a pointer to it.
  std::string spell(CXType type);
  /// An array or a function is passed as a pointer, and a `char` as an `i8`.
  std::string spellParameter(CXType type);
  /// With a space before it, or empty for `void`.
  std::string spellResult(CXType function);
  /// For a type that is `bool` or an array of it, the same with `u8`.
  std::string spellAsBytes(CXType type);

  /// Asks for a typedef, a struct, a union or an enum to be declared.
  void require(CXCursor declaration);
  /// Gives the next of those that is not declared yet.
  std::optional<CXCursor> takeRequired();

private:
  std::string spellNamed(CXCursor declaration);
  std::string spellAlias(CXCursor alias);
  std::string spellPointerTo(CXType target);
  std::string spellFunction(CXType function);
  std::string obstacleToFunctionPointer(CXType function);

  const Selection& selection_;
  TypeNames& names_;
  RecordLayouts& layouts_;
  std::vector<Omission>& omissions_;
  DenseSet<Identity> required_;
  std::deque<CXCursor> undeclared_;
  llvm::StringSet<> reportedTargets_;
};

} // namespace glen::tools::bind
