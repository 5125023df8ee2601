#include "tools/bind/names.h"

#include "ir/types.h"
#include "syntax/lexer.h"

namespace glen::tools::bind {

bool isWord(StringRef text) {
  if (llvm::isASCII(text))
    return !text.empty() && !llvm::isDigit(text.front()) &&
           llvm::all_of(text, [](char each) { return llvm::isAlnum(each) || each == '_'; });
  Sources sources;
  Diagnostics diagnostics;
  syntax::Token first = syntax::lex(sources[sources.add("", text)], diagnostics).tokens.front();
  return first.kind == syntax::TokenKind::Word && first.length == text.size();
}

bool Scope::isAllowed(StringRef name) const {
  Symbol symbol = intern(name);
  auto isOneOf = [&](std::initializer_list<StringRef> names) {
    return llvm::is_contained(names, name);
  };
  if (!isWord(name) || word::isReserved(symbol) || symbol == word::Underscore) return false;
  switch (kind_) {
    case NameKind::Field: return !isOneOf({"priv", "func"});
    case NameKind::Parameter: return symbol != word::Virtual;
    case NameKind::Constant: return !word::isKeyword(symbol) && symbol != word::Ref;
    case NameKind::Type:
      // These would be read as part of a type, or are types that bindings use.
      if (isOneOf({"extern", "func", "readonly", "scoped", "where", "Simd"})) return false;
      // A struct's name is that of its constructor, too.
      [[fallthrough]];
    case NameKind::Function:
      return !word::isKeyword(symbol) && !ir::basicTypeNamed(symbol) &&
             !isOneOf({"ref", "drop", "main", "__call"});
  }
  llvm_unreachable("unknown kind of name");
}

std::string Scope::findFree(StringRef wanted) const {
  std::string name = wanted.str();
  if (!isWord(name))
    std::ranges::replace_if(name, [](char each) { return !llvm::isAlnum(each); }, '_');
  while (!isAllowed(name) || taken_.contains(name)) name += '_';
  return name;
}

std::string Scope::invent(StringRef wanted) {
  std::string name = findFree(wanted);
  taken_.insert(name);
  return name;
}

} // namespace glen::tools::bind
