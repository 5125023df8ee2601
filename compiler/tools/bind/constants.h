// The values of macros and enumerators, as Glen's literals.
#pragma once

#include "tools/bind/translation_unit.h"

#include "llvm/ADT/StringMap.h"

namespace glen::tools::bind {

struct Constant {
  StringRef type;
  std::string literal;
  /// If this is not empty, it says why there is no value.
  std::string obstacle;
  /// The function that the macro is another name for, if it is.
  std::string function;
};

/// `scalar` is `bool` or one of Glen's integer types.
std::string integerLiteral(int64_t bits, StringRef scalar);

/// Has clang compute what each of these object-like macros gives after the last header. One that is
/// no longer defined there is left out.
llvm::StringMap<Constant> evaluateMacros(const Request& request, ArrayRef<std::string> names);

} // namespace glen::tools::bind
