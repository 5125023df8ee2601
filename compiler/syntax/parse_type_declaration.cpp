// Structs, enums and interfaces.
#include "syntax/parser.h"

namespace glen::syntax {

void Parser::parseTypeDeclaration(Modifiers modifiers) {
  size_t head = at_;
  TypeDeclaration type{.heading = beginHeading(modifiers)};
  type.keyword = advance().symbol;
  type.name = expectName("the type's name");
  declaredNames_.push_back(type.name.symbol);
  parseGenericParameters(type.generics);
  while (at(word::Imm) || at(word::Mut) || at(word::Packed) || at(word::Union))
    modifiers.words.push_back(expectName());
  if (type.keyword == word::Enum && atName() && !at(word::Where)) type.valueType = parseType();
  parseWhereClause(type.generics, head);
  type.heading.end = previousEnd();

  SmallVector<Symbol> allowed{word::Priv, word::Exported, word::Weakable, word::Mut};
  if (type.keyword == word::Struct) {
    allowed.append({word::Inl, word::Ref, word::Imm, word::Packed, word::Union});
    type.variants.push_back({type.name, parseFields(head)});
  } else if (type.keyword == word::Enum) {
    parseVariants(type, head);
  } else {
    allowed.append({word::Sealed, word::Imm});
    parseMethods(type, head);
  }
  checkModifiers(modifiers, allowed, format("this {0}", type.keyword));
  type.modifiers = std::move(modifiers);
  if (!hasFailed_) file_->types.push_back(std::move(type));
}

std::vector<Field> Parser::parseFields(size_t head) {
  std::vector<Field> fields;
  size_t opener = at_;
  expect(TokenKind::OpenBrace);
  while (!at(TokenKind::CloseBrace) && !at(TokenKind::End)) {
    if (at(word::Func) && atName(1) && at(TokenKind::OpenParen, 2)) {
      fail(ErrorKind::SyntaxForeign, here(), "a struct holds only fields",
           "declare the function outside it; `a.m(b)` calls `m(a, b)`");
    }
    noteItem();
    Field& field = fields.emplace_back(Field{.heading = {here(), here()}});
    field.isPrivate = at(word::Priv) && !at(TokenKind::Semicolon, 2) && accept(word::Priv);
    field.name = expectName("a field's name");
    field.isSettable = accept(TokenKind::Bang);
    rejectForeignAnnotation();
    field.type = parseType();
    field.defaultValue = parseDefault();
    field.heading.end = previousEnd();
    expectSemicolon();
  }
  expect(TokenKind::CloseBrace);
  note(Form::Members, opener, head);
  return fields;
}

void Parser::parseVariants(TypeDeclaration& type, size_t head) {
  size_t opener = at_;
  expect(TokenKind::OpenBrace);
  // If one variant is broken, the uses of those after it should stay silent too.
  for (size_t index = at_; index < tokens_[at_ - 1].closer; ++index)
    if (tokens_[index].kind == TokenKind::Word) declaredNames_.push_back(tokens_[index].symbol);
  while (!at(TokenKind::CloseBrace) && !at(TokenKind::End)) {
    noteItem();
    Variant& variant = type.variants.emplace_back(Variant{expectName("a variant's name")});
    bool hasFields = at(TokenKind::OpenBrace);
    if (hasFields)
      variant.fields = parseFields(at_ - 1);
    else
      variant.value = parseDefault();
    variant.heading = {variant.name.location, variant.name.location, previousEnd()};
    if (hasFields) {
      accept(TokenKind::Semicolon);
    } else {
      expectSemicolon();
    }
  }
  expect(TokenKind::CloseBrace);
  note(Form::Members, opener, head);
}

void Parser::parseMethods(TypeDeclaration& type, size_t head) {
  size_t opener = at_;
  expect(TokenKind::OpenBrace);
  while (!at(TokenKind::CloseBrace) && !at(TokenKind::End)) {
    noteItem();
    Modifiers modifiers = parseModifiers();
    checkModifiers(modifiers, {word::Abstract, word::Priv, word::Pure, word::Unsafe}, "a method");
    type.methods.push_back(parseSignature(std::move(modifiers)));
    expectSemicolon();
  }
  expect(TokenKind::CloseBrace);
  note(Form::Methods, opener, head);
}

} // namespace glen::syntax
