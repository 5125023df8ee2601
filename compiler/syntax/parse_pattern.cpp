#include "syntax/parser.h"

namespace glen::syntax {

Node Parser::parsePattern() {
  Location location = here();
  size_t head = at_;
  Nodes alternatives{parseSinglePattern()};
  while (accept(TokenKind::Bar)) {
    size_t bar = at_ - 1;
    noteItem();
    alternatives.push_back(parseSinglePattern());
    note(Form::Operation, bar, head);
  }
  if (alternatives.size() == 1) return alternatives.front();
  return make(NodeKind::Alternatives, location, alternatives);
}

Node Parser::parseSinglePattern() {
  Nested nested(*this);
  Location location = here();
  Node first = parsePatternEnd();
  NodeFlag flag = at(TokenKind::DotDotEqual) ? NodeFlag::Inclusive : NodeFlag::None;
  if (!accept(TokenKind::DotDot) && !accept(TokenKind::DotDotEqual)) return first;
  return make(NodeKind::RangePattern, location, {first, parsePatternEnd()}, flag);
}

/// Parses a pattern that is no range, and so may be one end of a range.
Node Parser::parsePatternEnd() {
  Location location = here();
  switch (peek().kind) {
    case TokenKind::OpenBracket: return parseDestructure(location, {});
    case TokenKind::Minus: advancePrefix(); return parseNumber(location, NodeFlag::Negative);
    case TokenKind::Integer:
    case TokenKind::Character: return parsePrimary();
    case TokenKind::StringOpen: break;
    default: return at(word::True) || at(word::False) ? parsePrimary() : parseNamedPattern();
  }
  bool hasInsertions = peek().closer > at_ + 2;
  if (hasInsertions) fail(ErrorKind::SyntaxString, location, "a pattern cannot have insertions");
  return parseString();
}

Node Parser::parseNamedPattern() {
  Location location = here();
  if (at(word::Set) && atName(1)) {
    advance();
    return make(NodeKind::SetPattern, location, make(NodeKind::Name, expectName()));
  }
  if (at(TokenKind::Dot, 1)) {
    Node named = parseNamedType();
    if (at(TokenKind::OpenBracket) || hasFailed_) return parseDestructure(location, named);
    Node constant = make(NodeKind::Binding, Name{named.symbol(), named.location()}, Node());
    tree_.qualify(constant, named.qualifier());
    return constant;
  }
  // `x []T` and `x [#N]T` bind a name, where `S[]` and `S[p]` take a value apart.
  bool isArrayType = at(TokenKind::Hash, 2) ||
                     (at(TokenKind::CloseBracket, 2) && (atType(3) || at(TokenKind::Less, 3)));
  if (at(TokenKind::Less, 1) || (at(TokenKind::OpenBracket, 1) && !isArrayType))
    return parseDestructure(location, parseNamedType());
  if (atTouching(TokenKind::OpenParen, 1)) {
    fail(ErrorKind::SyntaxForeign, peek(1).location, "a pattern's parts go in square brackets",
         format("write `{0}[..]`", peek().symbol));
  }
  return parseBinding();
}

Node Parser::parseBinding() {
  NodeFlag flag =
      at(word::Ref) && atName(1) && accept(word::Ref) ? NodeFlag::ByRef : NodeFlag::None;
  Name name = expectName("a pattern");
  if (name.symbol == word::Underscore) name.symbol = {};
  noteLocal(name.symbol);
  if (at(word::Scoped) && (atType(1) || at(TokenKind::Assign, 1))) {
    advance();
    flag = NodeFlag::Scoped;
  }
  Node type = atType() ? parseType() : Node();
  return make(NodeKind::Binding, name, type, flag);
}

void Parser::noteLocal(Symbol name) {
  if (llvm::is_contained({word::Defer, word::Spawn, word::Unsafe}, name))
    keywordLocals_.push_back(name);
}

Node Parser::parseDestructure(Location location, Node type) {
  Nodes children{type};
  if (type) noteJoint();
  expect(TokenKind::OpenBracket);
  parseList(Form::Details, TokenKind::CloseBracket, [&] { children.push_back(parsePattern()); });
  return make(NodeKind::Destructure, location, children);
}

/// Parses a pattern and the `=` after it, or else nothing.
Node Parser::tryParsePatternAndAssign() {
  bool isSet = at(word::Set) && atName(1);
  bool isCall = at(TokenKind::OpenParen, 1) && !followsCloser(TokenKind::Assign, 1);
  if (!isCall && atTouching(TokenKind::OpenParen, 1)) return parsePattern();
  size_t lastName = 0;
  while (at(TokenKind::Dot, lastName + 1) && atName(lastName + 2)) lastName += 2;
  bool isMember = lastName > 0 && !(at(TokenKind::OpenBracket, lastName + 1) &&
                                    followsCloser(TokenKind::Assign, lastName + 1));
  if (isSet || isCall || isMember) return {};
  size_t localsBefore = keywordLocals_.size();
  Node pattern;
  bool isPattern = attempt([&] {
    pattern = parsePattern();
    return accept(TokenKind::Assign);
  });
  if (!isPattern) keywordLocals_.truncate(localsBefore);
  return isPattern ? pattern : Node();
}

} // namespace glen::syntax
