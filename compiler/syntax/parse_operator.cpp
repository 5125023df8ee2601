// Expressions made with operators, from `set` down to the postfix forms.
#include "syntax/parser.h"

#include "llvm/Support/SaveAndRestore.h"

namespace glen::syntax {

Node Parser::parseExpression() {
  Nested nested(*this);
  return parseLogical();
}

/// Parses an expression inside brackets, where `{` opens a lambda again.
Node Parser::parseBracketed() {
  llvm::SaveAndRestore head(isInHead_, false);
  return parseExpression();
}

/// Parses the expression after an `=` or a `=>`.
Node Parser::parseValue() {
  note(Form::Introducer, at_ - 1);
  return parseExpression();
}

Node Parser::parseSet() {
  Location location = advance().location;
  Node place = parsePostfix();
  BinaryOperator compound = peekBinaryOperator();
  if (compound.precedence < Precedence::BitOr) {
    compound = {};
  } else {
    advanceOperator(compound);
    noteJoint();
  }
  expect(TokenKind::Assign);
  return make(NodeKind::Set, Name{compound.name, location}, {place, parseValue()});
}

Node Parser::parseLogical() {
  size_t head = at_;
  Node left = parseBinary(Precedence::None);
  Symbol first = peek().symbol;
  while (at(word::And) || at(word::Or)) {
    if (!at(first)) {
      fail(ErrorKind::SyntaxMixedLogic, here(), "mixing `and` with `or` needs parentheses",
           "write `(a and b) or c`, or `a and (b or c)`");
    }
    size_t operatorAt = at_;
    Location location = advance().location;
    noteItem();
    left = make(NodeKind::Logical, Name{first, location}, {left, parseBinary(Precedence::None)});
    note(Form::Operation, operatorAt, head);
  }
  return left;
}

Parser::BinaryOperator Parser::peekBinaryOperator() const {
  switch (peek().kind) {
    case TokenKind::Star: return {word::Times, Precedence::Product};
    case TokenKind::Slash: return {word::Divide, Precedence::Product};
    case TokenKind::Percent: return {word::Remainder, Precedence::Product};
    case TokenKind::Plus: return {word::Plus, Precedence::Sum};
    case TokenKind::Minus: return {word::Minus, Precedence::Sum};
    case TokenKind::ShiftLeft: return {word::ShiftLeft, Precedence::Shift};
    case TokenKind::Ampersand: return {word::BitAnd, Precedence::BitAnd};
    case TokenKind::Caret: return {word::BitXor, Precedence::BitXor};
    case TokenKind::Bar: return {word::BitOr, Precedence::BitOr};
    case TokenKind::DotDot: return {word::Range, Precedence::Range};
    case TokenKind::Less: return {word::Less, Precedence::Comparison};
    case TokenKind::LessOrEqual: return {word::LessOrEqual, Precedence::Comparison};
    case TokenKind::Equal: return {word::Equal, Precedence::Comparison};
    case TokenKind::NotEqual: return {word::NotEqual, Precedence::Comparison};
    case TokenKind::Identical: return {word::Identical, Precedence::Comparison};
    case TokenKind::Greater:
      if (atTouching(TokenKind::Greater, 1)) return {word::ShiftRight, Precedence::Shift, 2};
      if (atTouching(TokenKind::Assign, 1))
        return {word::GreaterOrEqual, Precedence::Comparison, 2};
      return {word::Greater, Precedence::Comparison};
    case TokenKind::Word:
      if (peek().startsLine || word::isKeyword(peek().symbol) || !atExpression(1)) return {};
      return {peek().symbol, Precedence::Named};
    default: return {};
  }
}

void Parser::advanceOperator(BinaryOperator binary) {
  advance();
  if (binary.tokenCount == 1) return;
  noteJoint();
  advance();
}

/// Parses operands, and the operators between them that bind tighter than `looser`.
Node Parser::parseBinary(Precedence looser) {
  size_t head = at_;
  Node left = parsePrefix();
  while (true) {
    BinaryOperator binary = peekBinaryOperator();
    if (binary.precedence <= looser) return left;
    rejectForeignContinuation();
    if (hasFailed_) return {};
    Name name{binary.name, here()};
    size_t operatorAt = at_;
    advanceOperator(binary);
    noteItem();
    Node right = parseBinary(binary.precedence);
    note(Form::Operation, operatorAt, head);
    bool isCall = binary.precedence == Precedence::Named || binary.precedence == Precedence::Range;
    if (name.symbol == word::Mod) {
      left = make(NodeKind::Operator, Name{word::Remainder, name.location}, {left, right});
    } else if (isCall) {
      left = make(NodeKind::Call, name.location, {make(NodeKind::Name, name), left, right});
    } else {
      left = make(NodeKind::Operator, name, {left, right});
    }
  }
}

Node Parser::parsePrefix() {
  Location location = here();
  auto prefix = [&](NodeKind kind, Symbol name = {}) {
    Nested nested(*this);
    if (advance().kind != TokenKind::Word) noteJoint();
    return make(kind, Name{name, location}, parsePrefix());
  };
  if (atOperatorCall()) return parsePostfix();
  switch (peek().kind) {
    case TokenKind::Minus: {
      bool isLiteral = at(TokenKind::Integer, 1) || at(TokenKind::Float, 1);
      if (!isLiteral || at(TokenKind::Dot, 2)) return prefix(NodeKind::Operator, word::Minus);
      advancePrefix();
      return parseNumber(location, NodeFlag::Negative);
    }
    case TokenKind::Tilde: return prefix(NodeKind::Operator, word::Complement);
    case TokenKind::Ampersand: return prefix(NodeKind::Borrow);
    case TokenKind::AndAnd: return prefix(NodeKind::WeakBorrow);
    case TokenKind::Quote: return prefix(NodeKind::Isolate);
    default: break;
  }
  if (at(word::Not)) return prefix(NodeKind::Operator, word::Not);
  if (at(word::Ref) && atName(1)) return prefix(NodeKind::Ref);
  if (at(word::Set) && atName(1)) return parseSet();
  return parsePostfix();
}

Node Parser::parsePostfix() {
  Location start = here();
  size_t first = at_;
  Node operand = parsePrimary();
  while (true) {
    Location location = here();
    if (acceptJoined(TokenKind::OpenParen)) {
      Nodes children{operand};
      parseArguments(children, Form::Arguments, TokenKind::CloseParen);
      operand = make(NodeKind::Call, start, children);
    } else if (acceptJoined(TokenKind::OpenBracket)) {
      Nodes children{operand};
      if (at(TokenKind::CloseBracket)) failExpected("an index");
      parseArguments(children, Form::Details, TokenKind::CloseBracket);
      operand = make(NodeKind::Index, location, children);
    } else if (at(TokenKind::Dot)) {
      operand = parseMember(operand);
    } else if (accept(TokenKind::Question)) {
      operand = make(NodeKind::Try, location, operand);
    } else if (at(TokenKind::Ampersand) && !atExpression(1) && !at(TokenKind::Assign, 1)) {
      expectJoined(TokenKind::Ampersand);
      operand = make(NodeKind::Borrow, location, operand);
    } else {
      if (at_ > first + 1) note(Form::Chain, first);
      return operand;
    }
  }
}

Node Parser::parseMember(Node owner) {
  size_t dot = at_;
  advance();
  Name name{peek().symbol, here()};
  if (accept(TokenKind::Integer)) return make(NodeKind::Member, name, owner);
  if (!atName()) failExpected("a field or a method");
  size_t afterName = at_ + 1;
  Nodes children{parseName(), owner};
  if (acceptJoined(TokenKind::OpenParen)) {
    parseArguments(children, Form::Arguments, TokenKind::CloseParen);
    noteItem(dot);
    return make(NodeKind::MethodCall, name.location, children);
  }
  // A field takes no type arguments, so what looked like them is a comparison.
  if (!hasFailed_) rewind(afterName);
  return make(NodeKind::Member, name, owner);
}

void Parser::parseArguments(Nodes& arguments, Form form, TokenKind closer) {
  parseList(form, closer, [&] { arguments.push_back(parseBracketed()); });
}

} // namespace glen::syntax
