// Turns C's names into ones that Glen accepts.
#pragma once

#include "support/common.h"

#include "llvm/ADT/StringSet.h"

namespace glen::tools::bind {

enum class NameKind : uint8_t { Type, Function, Constant, Field, Parameter };

/// Whether Glen's lexer reads all of `text` as one word.
bool isWord(StringRef text);

/// The names of one kind in one scope, all different.
class Scope {
public:
  explicit Scope(NameKind kind) : kind_(kind) {}

  /// Keeps one of C's names from being given to anything else.
  void reserve(StringRef name) { taken_.insert(name); }
  bool contains(StringRef name) const { return taken_.contains(name); }
  /// For a name that was reserved: itself if Glen allows it, and else a new one like it.
  std::string keep(StringRef name) { return isAllowed(name) ? name.str() : invent(name); }
  /// A name like `wanted` that nothing else has.
  std::string invent(StringRef wanted);
  /// The same, but it stays free, for functions that overload it.
  std::string findFree(StringRef wanted) const;

private:
  bool isAllowed(StringRef name) const;

  NameKind kind_;
  llvm::StringSet<> taken_;
};

} // namespace glen::tools::bind
