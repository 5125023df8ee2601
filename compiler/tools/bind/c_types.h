// Which of C's types Glen has.
#pragma once

#include "tools/bind/libclang.h"

namespace glen::tools::bind {

inline CXType canonical(CXType type) { return clang().getCanonicalType(type); }
bool isArray(CXType type);
bool isFunction(CXType type);
/// The element of an array, through any number of dimensions, or else the type. It is canonical.
CXType innermostElement(CXType type);

/// The type with nothing around it that C would not look through, but for a typedef.
CXType withoutSugar(CXType type);

/// Glen's name for `bool`, a number type or an enum's integer type. Empty for any other.
StringRef scalarName(CXType type);

/// Why Glen has no type with the same size, alignment and meaning. Empty if it has one. A pointer
/// always has one, and so does a struct that is only declared.
std::string obstacleToNaming(CXType type);
/// The same, for a type whose values are stored.
std::string obstacleToStoring(CXType type);

/// The type as C writes it, in backquotes.
std::string quoted(CXType type);

} // namespace glen::tools::bind
