#include "syntax/parser.h"

namespace glen::syntax {

bool Parser::atType(size_t ahead) const {
  switch (peek(ahead).kind) {
    case TokenKind::Word: return atName(ahead);
    case TokenKind::Region:
    case TokenKind::Quote:
    case TokenKind::Ampersand:
    case TokenKind::AndAnd:
    case TokenKind::Star:
    case TokenKind::At:
    case TokenKind::Caret:
    case TokenKind::Hash:
    case TokenKind::OpenBracket:
    case TokenKind::OpenParen: return true;
    default: return false;
  }
}

bool Parser::atScoped() const { return at(word::Scoped) && atType(1); }

Node Parser::parseType() {
  Nested nested(*this);
  Name first{peek().symbol, here()};
  auto wrap = [&](NodeKind kind, NodeFlag flag = NodeFlag::None) {
    if (advance().kind != TokenKind::Word) noteJoint();
    return make(kind, first.location, parseType(), flag);
  };
  switch (peek().kind) {
    case TokenKind::Region: advancePrefix(); return make(NodeKind::RegionType, first, parseType());
    case TokenKind::Quote: return wrap(NodeKind::IsolateType);
    case TokenKind::Ampersand: return wrap(NodeKind::BorrowType);
    case TokenKind::AndAnd: return wrap(NodeKind::WeakType);
    case TokenKind::Star: return wrap(NodeKind::PointerType);
    case TokenKind::At:
    case TokenKind::Caret: advancePrefix(); return parseType();
    case TokenKind::Hash:
    case TokenKind::OpenBracket: return parseArrayType(/*needsElement=*/true);
    case TokenKind::OpenParen: return parseTupleType();
    default: break;
  }
  if (at(word::Ref, 1) && accept(word::Readonly))
    return wrap(NodeKind::RefType, NodeFlag::ReadOnly);
  if (at(word::Ref) && atType(1)) return wrap(NodeKind::RefType);
  size_t keyword = at(word::Pure) || at(word::Extern) ? 1 : 0;
  if (at(word::Func, keyword) && at(TokenKind::OpenParen, keyword + 1)) return parseFunctionType();
  return parseNamedType();
}

Node Parser::parseFunctionType() {
  Location location = here();
  NodeFlag flag = accept(word::Pure) ? NodeFlag::Pure : NodeFlag::None;
  if (accept(word::Extern)) flag = NodeFlag::Extern;
  advance();
  expectJoined(TokenKind::OpenParen);
  Nodes children{Node()};
  parseList(Form::Details, TokenKind::CloseParen, [&] { children.push_back(parseType()); });
  Node result = parseResultType();
  children.front() = result;
  return make(NodeKind::FunctionType, location, children, flag);
}

/// Parses the names and dots before the last name, if there are any.
Node Parser::parseQualifier() {
  Node qualifier;
  while (atName() && at(TokenKind::Dot, 1) && atName(2)) {
    Name name = expectName();
    qualifier = qualifier ? make(NodeKind::Member, name, qualifier) : make(NodeKind::Name, name);
    advance();
  }
  return qualifier;
}

Node Parser::parseNamedType() {
  Node qualifier = parseQualifier();
  Name name = expectName("a type");
  if (name.symbol == word::Array && at(TokenKind::Less) && (at(word::Mut, 1) || at(word::Imm, 1))) {
    noteJoint();
    advancePrefix();
    NodeFlag flag = parseMutability() ? NodeFlag::Shared : NodeFlag::None;
    expect(TokenKind::Comma);
    Node element = parseType();
    expectJoined(TokenKind::Greater);
    return make(NodeKind::ArrayType, name.location, element, flag);
  }
  Nodes arguments = at(TokenKind::Less) ? parseTypeArguments() : Nodes();
  Node type = make(NodeKind::NamedType, translateValeType(name, arguments.size()), arguments);
  tree_.qualify(type, qualifier);
  return type;
}

Node Parser::parseTupleType() {
  Location location = advance().location;
  Nodes parts;
  parseList(Form::TupleType, TokenKind::CloseParen, [&] { parts.push_back(parseType()); });
  bool isGrouping = parts.size() == 1 && tokens_[at_ - 2].kind != TokenKind::Comma;
  return isGrouping ? parts.front() : make(NodeKind::TupleType, location, parts);
}

/// Parses `mut` or `imm`, and says whether it was `imm`.
bool Parser::parseMutability() {
  if (accept(word::Imm)) return true;
  expect(word::Mut);
  return false;
}

/// Without `needsElement` this is the start of an expression, where `(` opens its arguments
/// unless a second `(` shows it to be a tuple type.
Node Parser::parseArrayType(bool needsElement) {
  Location location = here();
  bool isShared = accept(TokenKind::Hash);
  expect(TokenKind::OpenBracket);
  bool isFixed = accept(TokenKind::Hash);
  Node size = isFixed && (needsElement || !at(TokenKind::CloseBracket)) ? parseBracketed() : Node();
  expect(TokenKind::CloseBracket);
  if (acceptJoined(TokenKind::Less)) {
    noteJoint();
    isShared = parseMutability() || isShared;
    expectJoined(TokenKind::Greater);
  }
  bool opensArguments = at(TokenKind::OpenParen) && !followsCloser(TokenKind::OpenParen);
  bool opensElements = isFixed && at(TokenKind::OpenBracket) && !at(TokenKind::CloseBracket, 1) &&
                       !at(TokenKind::Hash, 1);
  bool holdsLiterals = isFixed && at(TokenKind::OpenBracket) && !size;
  bool hasElement = needsElement || !(opensArguments || opensElements || holdsLiterals);
  noteJoint();
  Node element = hasElement ? parseType() : Node();
  if (isFixed) return make(NodeKind::FixedArrayType, location, {size, element});
  return make(NodeKind::ArrayType, location, element, isShared ? NodeFlag::Shared : NodeFlag::None);
}

Parser::Nodes Parser::parseTypeArguments() {
  Nodes arguments;
  expectJoined(TokenKind::Less);
  parseList(Form::Details, TokenKind::Greater, [&] {
    if (at(TokenKind::Region) && !atType(1)) {
      const Token& region = advance();
      arguments.push_back(make(NodeKind::RegionArgument, Name{region.symbol, region.location}));
    } else {
      arguments.push_back(at(TokenKind::Integer) ? parsePrimary() : parseType());
    }
  });
  return arguments;
}

} // namespace glen::syntax
