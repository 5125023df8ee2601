#pragma once

#include "tools/bind/translation_unit.h"

namespace glen::tools::bind {

/// The declarations at C's file scope, in order, with each thing once: its definition if it is a
/// struct, a union or an enum, its last declaration if it is a function or a macro, and else its
/// first. Types that are declared inside a struct are among them, and enumerators follow their
/// enum.
std::vector<CXCursor> listDeclarations(const TranslationUnit& unit);

inline bool isRecord(CXCursor cursor) {
  return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl;
}
inline bool isTag(CXCursor cursor) { return isRecord(cursor) || cursor.kind == CXCursor_EnumDecl; }

} // namespace glen::tools::bind
