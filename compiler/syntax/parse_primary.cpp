// Expressions that need no operator: literals, names, brackets and lambdas.
#include "syntax/parser.h"

#include "syntax/format_spec.h"
#include "llvm/Support/SaveAndRestore.h"

namespace glen::syntax {

bool Parser::atExpression(size_t ahead) const {
  switch (peek(ahead).kind) {
    case TokenKind::Word:
      if (isInVale() && atTouching(TokenKind::OpenParen, ahead + 1) && !at(word::In, ahead) &&
          !at(word::Else, ahead))
        return true;
      return !at(word::And, ahead) && !at(word::Or, ahead) && !at(word::Else, ahead) &&
             !at(word::In, ahead);
    case TokenKind::OpenBrace: return !isInHead_;
    case TokenKind::Integer:
    case TokenKind::Float:
    case TokenKind::Character:
    case TokenKind::StringOpen:
    case TokenKind::OpenParen:
    case TokenKind::OpenBracket:
    case TokenKind::Hash:
    case TokenKind::Minus:
    case TokenKind::Tilde:
    case TokenKind::Ampersand:
    case TokenKind::AndAnd:
    case TokenKind::Quote: return true;
    default: return false;
  }
}

/// Whether an operator is called by name, as in `+(a, b)`. `-(` and `&(` are prefix operators.
bool Parser::atOperatorCall() const {
  if (at(TokenKind::Word) || at(TokenKind::Minus) || at(TokenKind::Ampersand)) return false;
  BinaryOperator binary = peekBinaryOperator();
  return binary.name && at(TokenKind::OpenParen, binary.tokenCount);
}

Node Parser::parsePrimary() {
  switch (peek().kind) {
    case TokenKind::Word: return parseWordExpression();
    case TokenKind::Integer:
    case TokenKind::Float:
    case TokenKind::Character: return parseNumber(here(), NodeFlag::None);
    case TokenKind::StringOpen: return parseString();
    case TokenKind::OpenParen:
      return followsCloser(TokenKind::FatArrow) && !isInGuard_ ? parseArrowLambda()
                                                               : parseParentheses();
    case TokenKind::Hash:
    case TokenKind::OpenBracket: return parseArrayExpression();
    default: break;
  }
  if (at(TokenKind::OpenBrace) && !isInHead_) return parseBraceLambda();
  if (atOperatorCall()) return make(NodeKind::Name, parseFunctionName());
  rejectForeignOperand();
  failExpected("an expression");
  return {};
}

Node Parser::parseWordExpression() {
  Name name{peek().symbol, here()};
  if (atBlockForm()) return parseBlockForm();
  if (accept(word::True) || accept(word::False)) return make(NodeKind::Boolean, name);
  if (accept(word::Break) || accept(word::Continue)) {
    NodeKind kind = name.symbol == word::Break ? NodeKind::Break : NodeKind::Continue;
    name.symbol = atName() && !peek().startsLine ? advance().symbol : Symbol();
    return make(kind, name);
  }
  if (Node function = tryParseValeLogic()) return function;
  if (accept(word::Return)) {
    rejectForeignOperand();
    bool hasValue = atExpression() || atOperatorCall();
    return make(NodeKind::Return, name.location, hasValue ? parseExpression() : Node());
  }
  if (at(word::Stackalloc) && atType(1)) {
    advance();
    Node element = parseType();
    expectJoined(TokenKind::OpenBracket);
    Node count = parseBracketed();
    expect(TokenKind::CloseBracket);
    return make(NodeKind::StackAlloc, name.location, {element, count});
  }
  if (at(TokenKind::FatArrow, 1) && !isInGuard_) return parseArrowLambda();
  if (at(word::Underscore)) return parsePlaceholder();
  if (at(word::Array) && at(TokenKind::Less, 1) && (at(word::Mut, 2) || at(word::Imm, 2)))
    return parseArrayExpression();
  rejectForeignOperand();
  if (!atName()) failExpected("an expression");
  return parseName();
}

Node Parser::parseName() {
  Name name = expectName();
  Nodes typeArguments;
  bool hasTypeArguments = atTouching(TokenKind::Less) && attempt([&] {
                            typeArguments = parseTypeArguments();
                            return !atExpression() || at(TokenKind::OpenParen);
                          });
  if (!hasTypeArguments) typeArguments.clear();
  return make(NodeKind::Name, name, typeArguments);
}

Node Parser::parseNumber(Location location, NodeFlag sign) {
  if (!at(TokenKind::Integer) && !at(TokenKind::Float) && !at(TokenKind::Character))
    failExpected("a number");
  const Token& token = advance();
  StringRef text = spelling(token.symbol);
  if (llvm::all_of(text, llvm::isDigit))
    return make(NodeKind::Integer, Name{token.symbol, location}, Node(), sign);
  bool isHex = text.starts_with_insensitive("0x");
  bool isBinary = text.starts_with_insensitive("0b");
  bool isOctal = text.starts_with_insensitive("0o");
  StringRef digits = text.take_front(text.find_first_of(isHex ? "iu" : "iuf"));
  StringRef suffix = text.drop_front(digits.size());
  bool isFloat = token.kind == TokenKind::Float || suffix.starts_with("f");

  StringRef alphabet = isFloat ? "0123456789.eE+-" : "0123456789";
  if (isHex) alphabet = "0123456789abcdefABCDEF";
  if (isBinary) alphabet = isFloat ? "" : "01";
  if (isOctal) alphabet = isFloat ? "" : "01234567";
  StringRef body = digits.drop_front(isHex || isBinary || isOctal ? 2 : 0);
  bool isSuffix = isFloat ? llvm::is_contained({"", "f32", "f64"}, suffix)
                          : llvm::is_contained({"", "8", "16", "32", "64"}, suffix.substr(1)) &&
                                suffix.size() != 1;
  double ignored = 0;
  if (body.empty() || body.find_first_not_of(alphabet) != StringRef::npos || !isSuffix ||
      (isFloat && !llvm::to_float(body, ignored)))
    fail(ErrorKind::SyntaxNumber, token.location, format("`{0}` is not a number", text));

  Node type = suffix.empty() ? Node() : make(NodeKind::NamedType, Name{intern(suffix), location});
  Name value{suffix.empty() ? token.symbol : intern(digits), location};
  return make(isFloat ? NodeKind::Float : NodeKind::Integer, value, type, sign);
}

Node Parser::parseString() {
  Location location = advance().location;
  size_t inside = at_;
  Nodes parts;
  bool hasInsertions = false;
  while (!at(TokenKind::StringClose) && !at(TokenKind::End)) {
    Name text{peek().symbol, parts.empty() ? location : here()};
    if (accept(TokenKind::StringText)) {
      parts.push_back(make(NodeKind::String, text));
      continue;
    }
    expect(TokenKind::InsertionOpen);
    if (at(TokenKind::InsertionClose)) {
      fail(ErrorKind::SyntaxString, here(), "this insertion is empty",
           R"(put an expression between the braces, or write `\{` for a brace)");
    }
    Node value = parseBracketed();
    parts.push_back(at(TokenKind::Colon) ? parseFormat(value) : value);
    expect(TokenKind::InsertionClose);
    hasInsertions = true;
  }
  expect(TokenKind::StringClose);
  if (outline_) outline_->rewind(inside);
  if (hasInsertions) return make(NodeKind::Interpolation, location, parts);
  return parts.empty() ? make(NodeKind::String, Name{intern(""), location}) : parts.front();
}

Node Parser::parseFormat(Node value) {
  Location location = advance().location;
  Nodes children{value};
  std::string text;
  while (at(TokenKind::FormatText) || at(TokenKind::InsertionOpen)) {
    const Token& token = advance();
    text += token.kind == TokenKind::FormatText ? spelling(token.symbol)
                                                : StringRef(&FormatSpec::Inserted, 1);
    if (token.kind == TokenKind::FormatText) continue;
    children.push_back(parseBracketed());
    expect(TokenKind::InsertionClose);
  }
  if (!parseFormatSpec(text)) {
    fail(ErrorKind::SyntaxFormat, location, "this is not a format",
         "write `[[fill]<>^][+][0][width][.precision][x X b o e]`, as in `{price:>8.2}`");
  }
  return make(NodeKind::Formatted, Name{intern(text), location}, children);
}

Node Parser::parseParentheses() {
  Location location = advance().location;
  Nodes parts;
  parseArguments(parts, Form::Tuple, TokenKind::CloseParen);
  bool isGrouping = parts.size() == 1 && tokens_[at_ - 2].kind != TokenKind::Comma;
  return make(isGrouping ? NodeKind::Parentheses : NodeKind::Tuple, location, parts);
}

Node Parser::parseArrayExpression() {
  Location location = here();
  size_t inside = at(TokenKind::Hash) ? 2 : 1;
  // `[#[]T(..)]` and `[#[#](..)]` are lists of shared arrays, and `[#N]` is a size.
  if (at(TokenKind::Hash, inside) && !at(TokenKind::OpenBracket, inside + 1))
    return parseFixedArrayExpression();

  bool isEmptyLiteral = at(TokenKind::CloseBracket, 1) && !atType(2) && !at(TokenKind::Less, 2);
  if (at(TokenKind::OpenBracket) && (!at(TokenKind::CloseBracket, 1) || isEmptyLiteral)) {
    advance();
    Nodes children{Node(), Node()};
    parseArguments(children, Form::Elements, TokenKind::CloseBracket);
    return make(NodeKind::ArrayLiteral, location, children);
  }
  Nodes children{at(word::Array) ? parseNamedType() : parseArrayType(/*needsElement=*/false)};
  expectJoined(TokenKind::OpenParen);
  parseArguments(children, Form::Arguments, TokenKind::CloseParen);
  return make(NodeKind::NewArray, location, children);
}

Node Parser::parseFixedArrayExpression() {
  Location location = here();
  Node type = parseArrayType(/*needsElement=*/false);
  if (hasFailed_) return {};
  Nodes children{type[0], type[1]};
  noteJoint();
  bool hasBrackets = accept(TokenKind::OpenBracket);
  if (!hasBrackets) expect(TokenKind::OpenParen);
  parseArguments(children, hasBrackets || !type[0] ? Form::Elements : Form::Arguments,
                 hasBrackets ? TokenKind::CloseBracket : TokenKind::CloseParen);
  bool isGenerated = !hasBrackets && type[0] && children.size() == 3;
  return make(isGenerated ? NodeKind::NewFixedArray : NodeKind::ArrayLiteral, location, children);
}

Node Parser::parseArrowLambda() {
  Location location = here();
  Nodes children{Node()};
  if (accept(TokenKind::OpenParen))
    parseList(Form::Details, TokenKind::CloseParen, [&] { children.push_back(parsePattern()); });
  else
    children.push_back(parseBinding());
  expect(TokenKind::FatArrow);
  children.front() = parseArrowBody();
  return make(NodeKind::Lambda, location, children);
}

Node Parser::parseBraceLambda() {
  Location location = here();
  Nodes children{Node()};
  llvm::SaveAndRestore placeholders(placeholders_, &children);
  Node body = parseBlock();
  children.front() = body;
  return make(NodeKind::Lambda, location, children);
}

/// Each `_` becomes a parameter, with a name that no program can spell.
Node Parser::parsePlaceholder() {
  Location location = advance().location;
  if (!placeholders_) {
    fail(ErrorKind::SyntaxPlaceholder, location, "`_` is a value only inside a brace lambda",
         "write the lambda as `{ _ * 2 }`, or name its parameter: `x => x * 2`");
    return {};
  }
  Name name{intern(format("_#{0}", placeholders_->size())), location};
  placeholders_->push_back(make(NodeKind::Binding, name, Node()));
  return make(NodeKind::Name, name);
}

} // namespace glen::syntax
