// Declarations, and recovery from an error in one.
#include "syntax/parser.h"

namespace glen::syntax {
namespace {

constexpr Symbol ModifierWords[] = {word::Abstract, word::Exported, word::Extern, word::Inl,
                                    word::Priv,     word::Pure,     word::Ref,    word::Sealed,
                                    word::Unsafe,   word::Weakable};
constexpr Symbol DeclarationWords[] = {word::Const,  word::Enum,   word::Func,
                                       word::Impl,   word::Import, word::Interface,
                                       word::Struct, word::Test,   word::Type};

bool startsDeclaration(const Token& token) {
  if (token.kind != TokenKind::Word) return token.kind == TokenKind::Attribute;
  return llvm::is_contained(ModifierWords, token.symbol) ||
         llvm::is_contained(DeclarationWords, token.symbol);
}

/// Every bare type parameter can be dropped, so Vale's `func drop(T) void` says nothing.
bool isDropBound(const FunctionBound& bound) {
  return bound.name.symbol == word::Drop && bound.parameters.size() == 1;
}

} // namespace

void Parser::parseFile(File& file, Bodies bodies) {
  file_ = &file;
  bodies_ = bodies;
  for (auto [keyword, name] : llvm::zip(tokens_, llvm::drop_begin(tokens_)))
    if (keyword.symbol == word::Const) noteLocal(name.symbol);
  size_t keywordConstants = keywordLocals_.size();
  while (!at(TokenKind::End)) {
    size_t start = at_;
    declaredNames_.clear();
    failedAttempts_.clear();
    keywordLocals_.truncate(keywordConstants);
    noteItem();
    parseDeclaration();
    if (hasFailed_) recover(start);
  }
}

/// A guess, for broken code: the words that start a declaration can also start a statement.
bool Parser::atDeclaration() const {
  if (at(word::Unsafe) && !at(word::Func, 1)) return false;
  if (at(word::Type) && !atName(1)) return false;
  return startsDeclaration(peek()) && !at(word::Block, 1) && !at(TokenKind::Assign, 1);
}

/// Moves to the next declaration: the first after the error that is outside all brackets, or that
/// starts a line as the broken one did. The second rule serves when braces do not balance.
void Parser::recover(size_t declarationStart) {
  hasFailed_ = false;
  llvm::append_range(file_->brokenNames, declaredNames_);
  size_t errorAt = std::max(at_, declarationStart + 1);
  size_t insideUntil = 0;
  for (at_ = declarationStart; !at(TokenKind::End); ++at_) {
    if (at_ >= errorAt && atDeclaration()) {
      const Token& previous = tokens_[at_ - 1];
      bool followsEnd = previous.kind == TokenKind::CloseBrace ||
                        previous.kind == TokenKind::Semicolon || previous.kind == TokenKind::Error;
      if (followsEnd && at_ > insideUntil) return;
    }
    if (at(TokenKind::OpenBrace)) insideUntil = std::max<size_t>(insideUntil, peek().closer);
  }
}

void Parser::parseDeclaration() {
  Modifiers modifiers = parseModifiers();
  if (at(word::Func)) return parseFunctionDeclaration(std::move(modifiers));
  if (at(word::Const)) return parseConstant(std::move(modifiers));
  if (at(word::Type)) return parseAlias(std::move(modifiers));
  if (at(word::Struct) || at(word::Enum) || at(word::Interface))
    return parseTypeDeclaration(std::move(modifiers));

  if (at(word::Import) || at(word::Impl) || at(word::Test))
    checkModifiers(modifiers, {}, format("`{0}`", peek().symbol));
  if (at(word::Import)) return parseImport();
  if (at(word::Impl)) return parseImpl();
  if (at(word::Test)) return parseTest();
  rejectForeignDeclaration();
  failExpected("a declaration");
}

Modifiers Parser::parseModifiers() {
  Modifiers modifiers{.start = here()};
  while (true) {
    if (at(TokenKind::Attribute)) {
      modifiers.attributes.push_back(parseAttribute());
    } else if (atName() && llvm::is_contained(ModifierWords, peek().symbol)) {
      modifiers.words.push_back(expectName());
    } else {
      return modifiers;
    }
  }
}

Attribute Parser::parseAttribute() {
  size_t first = at_;
  advance();
  Attribute attribute{expectName()};
  if (acceptJoined(TokenKind::OpenParen)) {
    do attribute.arguments.push_back(parseAttributeArgument());
    while (accept(TokenKind::Comma));
    expect(TokenKind::CloseParen);
  }
  note(Form::Attribute, first);
  return attribute;
}

Name Parser::parseAttributeArgument() {
  // A C function may be called by one of Glen's reserved words.
  if (!at(TokenKind::Integer) && !at(TokenKind::Word)) return parseFunctionName();
  const Token& token = advance();
  return {token.symbol, token.location};
}

/// The heading of the declaration whose keyword comes next. The caller sets its end.
Heading Parser::beginHeading(const Modifiers& modifiers) const {
  return {modifiers.start, modifiers.words.empty() ? here() : modifiers.words.front().location};
}

void Parser::checkModifiers(const Modifiers& modifiers, ArrayRef<Symbol> allowed, StringRef what) {
  for (Name word : modifiers.words) {
    if (llvm::is_contained(allowed, word.symbol)) continue;
    diagnostics_.error(ErrorKind::SyntaxModifier, word.location,
                       format("`{0}` does not apply to {1}", word.symbol, what));
  }
}

void Parser::parseImport() {
  advance();
  Import import{.location = here()};
  do {
    import.isWildcard = !import.path.empty() && accept(TokenKind::Star);
    if (!import.isWildcard) import.path.push_back(expectName("the name of a package").symbol);
  } while (!import.isWildcard && accept(TokenKind::Dot));
  if (!import.isWildcard && accept(word::As)) import.alias = expectName().symbol;
  expectSemicolon();
  if (!hasFailed_) file_->imports.push_back(std::move(import));
}

void Parser::parseAlias(Modifiers modifiers) {
  checkModifiers(modifiers, {word::Priv}, "a `type`");
  AliasDeclaration alias{.heading = beginHeading(modifiers)};
  advance();
  alias.name = expectName("the type's name");
  alias.modifiers = std::move(modifiers);
  declaredNames_.push_back(alias.name.symbol);
  parseGenericParameters(alias.generics);
  expect(TokenKind::Assign);
  note(Form::Introducer, at_ - 1);
  alias.type = parseType();
  alias.heading.end = previousEnd();
  expectSemicolon();
  if (!hasFailed_) file_->aliases.push_back(std::move(alias));
}

void Parser::parseConstant(Modifiers modifiers) {
  checkModifiers(modifiers, {word::Priv}, "a constant");
  ConstDeclaration constant{.heading = beginHeading(modifiers)};
  advance();
  constant.name = expectName();
  constant.modifiers = std::move(modifiers);
  declaredNames_.push_back(constant.name.symbol);
  rejectForeignAnnotation();
  if (!at(TokenKind::Assign)) constant.type = parseType();
  expect(TokenKind::Assign);
  constant.value = parseValue();
  constant.heading.end = previousEnd();
  expectSemicolon();
  if (!hasFailed_) file_->constants.push_back(std::move(constant));
}

void Parser::parseImpl() {
  size_t head = at_;
  ImplDeclaration impl{.location = advance().location};
  parseGenericParameters(impl.generics);
  impl.interface = parseType();
  if (at(TokenKind::OpenBrace)) {
    fail(ErrorKind::SyntaxForeign, here(), "Glen has no `impl` blocks",
         "declare methods as free functions; `a.m(b)` calls `m(a, b)`");
  }
  expect(word::For);
  impl.type = parseType();
  parseWhereClause(impl.generics, head);
  expectSemicolon();
  if (!hasFailed_) file_->impls.push_back(std::move(impl));
}

void Parser::parseTest() {
  size_t head = at_;
  Location start = advance().location;
  FunctionDeclaration test{.name = {peek(1).symbol, here()}};
  if (!at(TokenKind::StringOpen)) failExpected("the test's title");
  if (at(TokenKind::StringClose, 1))
    fail(ErrorKind::SyntaxExpected, here(), "a test's title cannot be empty",
         "say what the test shows");
  expect(TokenKind::StringOpen);
  expect(TokenKind::StringText);
  expect(TokenKind::StringClose);
  test.heading = {start, start, previousEnd()};
  parseBody(test, head);
  if (!hasFailed_) file_->tests.push_back(std::move(test));
}

void Parser::parseFunctionDeclaration(Modifiers modifiers) {
  checkModifiers(
      modifiers,
      {word::Abstract, word::Exported, word::Extern, word::Priv, word::Pure, word::Unsafe},
      "a function");
  size_t head = at_;
  FunctionDeclaration function = parseSignature(std::move(modifiers));
  if (!at(TokenKind::OpenBrace) && !at(TokenKind::Semicolon)) failExpected("`{` or `;`");
  if (hasFailed_) return;
  // Callers can be checked against the signature even if the body is broken.
  declaredNames_.clear();
  if (!accept(TokenKind::Semicolon)) parseBody(function, head);
  file_->functions.push_back(std::move(function));
}

void Parser::parseBody(FunctionDeclaration& function, size_t head) {
  function.hasBody = true;
  if (bodies_ == Bodies::OnDemand && at(TokenKind::OpenBrace) && peek().closer != 0) {
    function.skippedBody = at_;
    at_ = peek().closer + 1;
  } else {
    function.body = parseBlock(head);
  }
  function.end = tokens_[at_ - 1].location;
}

FunctionDeclaration Parser::parseSignature(Modifiers modifiers) {
  size_t head = at_;
  FunctionDeclaration function{.heading = beginHeading(modifiers)};
  expect(word::Func);
  function.name = parseFunctionName();
  function.modifiers = std::move(modifiers);
  declaredNames_.push_back(function.name.symbol);
  parseGenericParameters(function.generics);
  expectJoined(TokenKind::OpenParen);
  parseList(Form::Arguments, TokenKind::CloseParen, [&] {
    if (function.isVariadic) failExpected("`)`");
    function.isVariadic = accept(TokenKind::Ellipsis);
    if (!function.isVariadic) function.parameters.push_back(parseParameter());
  });
  function.result = parseResultType();
  parseWhereClause(function.generics, head);
  function.heading.end = previousEnd();
  return function;
}

Name Parser::parseFunctionName() {
  Location location = here();
  if (accept(word::Not)) return {word::Not, location};
  if (accept(TokenKind::Tilde)) return {word::Complement, location};
  if (accept(TokenKind::OpenBracket)) {
    expect(TokenKind::CloseBracket);
    return {word::Subscript, location};
  }
  BinaryOperator binary = peekBinaryOperator();
  if (at(TokenKind::Word) || !binary.name) return expectName("the function's name");
  advanceOperator(binary);
  return {binary.name, location};
}

Parameter Parser::parseParameter() {
  Parameter parameter;
  parameter.isVirtual = at(word::Virtual) && atName(1) && atType(2) && accept(word::Virtual);
  parameter.name = expectName("the parameter's name");
  if (parameter.name.symbol == word::Underscore) parameter.name.symbol = {};
  rejectForeignAnnotation();
  parameter.isScoped = atScoped() && accept(word::Scoped);
  parameter.type = parseType();
  parameter.defaultValue = parseDefault();
  noteLocal(parameter.name.symbol);
  return parameter;
}

/// Parses `= value`, if it comes next.
Node Parser::parseDefault() { return accept(TokenKind::Assign) ? parseValue() : Node(); }

Node Parser::parseResultType() {
  rejectForeignAnnotation();
  return atType() && !at(word::Where) ? parseType() : Node();
}

void Parser::parseGenericParameters(Generics& generics) {
  if (!acceptJoined(TokenKind::Less)) return;
  parseList(Form::Details, TokenKind::Greater, [&] {
    GenericParameter parameter{.name = {peek().symbol, here()}};
    if (at(TokenKind::Quote) && atName(1))
      fail(ErrorKind::SyntaxForeign, here(), "Glen has no lifetimes",
           format("most code needs none; a region is written `{0}'`", peek(1).symbol));
    parameter.isRegion = accept(TokenKind::Region);
    if (!parameter.isRegion) expectName("a type parameter");
    while (atName()) {
      Name word = expectName();
      rejectValeParameter(word);
      if (word.symbol != word::Allows && word.symbol != word::RefKind)
        parameter.words.push_back(word);
    }
    generics.parameters.push_back(std::move(parameter));
  });
}

void Parser::parseWhereClause(Generics& generics, size_t head) {
  size_t first = at_;
  if (!accept(word::Where)) return;
  do {
    noteItem();
    if (at(word::Func) || at(word::Pure)) {
      parseFunctionBound(generics);
    } else if (accept(word::Implements)) {
      expectJoined(TokenKind::OpenParen);
      Node type = parseType();
      expect(TokenKind::Comma);
      generics.interfaces.push_back({type, parseType()});
      expect(TokenKind::CloseParen);
    } else if (atName() && at(word::RefKind, 1)) {
      at_ += 2;
    } else {
      failExpected("a bound, which starts with `func` or `implements`");
    }
  } while (accept(TokenKind::Comma) && !at(TokenKind::OpenBrace) && !at(TokenKind::Semicolon));
  note(Form::Bounds, first, head);
}

void Parser::parseFunctionBound(Generics& generics) {
  FunctionBound bound{.isPure = accept(word::Pure)};
  Location location = here();
  expect(word::Func);
  bound.name = at(TokenKind::OpenParen) ? Name{word::Call, location} : parseFunctionName();
  expectJoined(TokenKind::OpenParen);
  parseList(Form::Details, TokenKind::CloseParen, [&] {
    Parameter& parameter = bound.parameters.emplace_back(Parameter{.name = {{}, here()}});
    parameter.isScoped = atScoped() && accept(word::Scoped);
    parameter.type = parseType();
  });
  bound.result = parseResultType();
  if (!isDropBound(bound)) generics.functions.push_back(std::move(bound));
}

} // namespace glen::syntax
