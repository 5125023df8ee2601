#pragma once

#include "tools/bind/translation_unit.h"

#include "llvm/Support/GlobPattern.h"

namespace glen::tools::bind {

/// Which declarations were asked for. The types that they need are bound too.
class Selection {
public:
  /// Throws a `Refusal` if a glob is malformed.
  Selection(const Request& request, const TranslationUnit& unit);

  /// With globs, whether one matches. With none, whether it is in one of the request's own files.
  bool contains(CXCursor declaration) const;
  /// Whether it is in a requested header, or in one that they include, other than by way of a
  /// header of C, POSIX or the compiler.
  bool isInOwnFile(CXCursor declaration) const;
  /// Throws a `Refusal` if a glob matches none of these.
  void refuseUnmatched(ArrayRef<CXCursor> declarations) const;

private:
  void findOwnFiles(const TranslationUnit& unit);

  const Request& request_;
  std::vector<llvm::GlobPattern> globs_;
  DenseSet<CXFile> ownFiles_;
};

} // namespace glen::tools::bind
