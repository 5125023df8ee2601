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
  llvm::SaveAndRestore guard(isInGuard_, false);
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
  return continueLogical(parseBinary(Precedence::None), head);
}

/// `left` is the first operand, which starts at the token `head`.
Node Parser::continueLogical(Node left, size_t head) {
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
    case TokenKind::DotDotEqual: return {word::RangeThrough, Precedence::Range};
    case TokenKind::Compare: return {word::Compare, Precedence::Comparison};
    case TokenKind::NotIdentical: return {word::NotIdentical, Precedence::Comparison};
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
    if (at(TokenKind::DotDot) && at_ + 1 == openRangeEnd_) return left;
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
    } else if (name.symbol == word::NotIdentical) {
      Node same = make(NodeKind::Operator, Name{word::Identical, name.location}, {left, right});
      left = make(NodeKind::Operator, Name{word::Not, name.location}, same);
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
  if (at(word::Spawn) && atName(1) && !llvm::is_contained(keywordLocals_, word::Spawn)) {
    if (file_) file_->spawns = true;
    return prefix(NodeKind::Spawn);
  }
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
      parseCallArguments(children);
      operand = make(NodeKind::Call, start, children);
    } else if (acceptJoined(TokenKind::OpenBracket)) {
      Nodes children{operand};
      if (at(TokenKind::CloseBracket)) failExpected("an index");
      llvm::SaveAndRestore end(openRangeEnd_, size_t{tokens_[at_ - 1].closer});
      parseList(Form::Details, TokenKind::CloseBracket, [&] { children.push_back(parseIndex()); });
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
    parseCallArguments(children);
    noteItem(dot);
    return make(NodeKind::MethodCall, name.location, children);
  }
  // A field takes no type arguments, so what looked like them is a comparison.
  if (!hasFailed_) rewind(afterName);
  return make(NodeKind::Member, name, owner);
}

/// An index may leave out either end of a range.
Node Parser::parseIndex() {
  Location location = here();
  bool lacksStart = at(TokenKind::DotDot) || at(TokenKind::DotDotEqual);
  Node start =
      lacksStart ? make(NodeKind::Integer, Name{intern("0"), location}, Node()) : parseBracketed();
  if (!lacksStart && !at(TokenKind::DotDot)) return start;
  Name name{peekBinaryOperator().name, advance().location};
  if (name.symbol == word::Range && at(TokenKind::CloseBracket))
    return make(NodeKind::OpenRange, name.location, start);
  return make(NodeKind::Call, name.location, {make(NodeKind::Name, name), start, parseBracketed()});
}

void Parser::parseCallArguments(Nodes& arguments) {
  SmallVector<Symbol, 4> names;
  parseList(Form::Arguments, TokenKind::CloseParen, [&] {
    if (!atName() || !at(TokenKind::Colon, 1) || atTouching(TokenKind::Colon, 2)) {
      if (!names.empty())
        fail(ErrorKind::SyntaxExpected, here(),
             "an argument without a name cannot follow one with a name",
             "name this one too, or move it before those");
      return arguments.push_back(parseBracketed());
    }
    Name name = expectName();
    if (llvm::is_contained(names, name.symbol))
      fail(ErrorKind::SyntaxExpected, name.location, format("`{0}` is given twice", name.symbol));
    names.push_back(name.symbol);
    advance();
    arguments.push_back(make(NodeKind::NamedArgument, name, parseBracketed()));
  });
}

void Parser::parseArguments(Nodes& arguments, Form form, TokenKind closer) {
  parseList(form, closer, [&] { arguments.push_back(parseBracketed()); });
}

} // namespace glen::syntax
