// What only `.vale` files may write. The rest of their dialect is in stdlib/vale/dialect.
#include "syntax/parser.h"

namespace glen::syntax {

/// `and(a, b)` and `or(a, b)`, which evaluate both operands, as any call does.
Node Parser::tryParseValeLogic() {
  if (!isInVale() || (!at(word::And) && !at(word::Or)) || !atTouching(TokenKind::OpenParen, 1))
    return {};
  Name name{at(word::And) ? word::BitAnd : word::BitOr, advance().location};
  return make(NodeKind::Name, name);
}

/// Vale's collections have the names of Glen's, and two more type arguments.
Name Parser::translateValeType(Name name, size_t argumentCount) const {
  if (!isInVale()) return name;
  StringRef text = spelling(name.symbol);
  if ((text == "HashMap" && argumentCount == 4) || (text == "HashSet" && argumentCount == 3))
    name.symbol = intern(format("Vale{0}", text));
  return name;
}

void Parser::rejectValeParameter(Name word) {
  if (!llvm::is_contained({"Mutability", "Variability"}, spelling(word.symbol))) return;
  fail(ErrorKind::SyntaxForeign, word.location,
       format("Glen does not have Vale's `{0}` parameters", word.symbol),
       "declare one type that is `imm`, and one that is not");
}

} // namespace glen::syntax
