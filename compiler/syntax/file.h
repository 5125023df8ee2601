// The syntax of a whole file: its declarations, whose types and bodies are nodes of its tree.
#pragma once

#include "syntax/token.h"
#include "syntax/tree.h"

namespace glen::syntax {

struct Name {
  Symbol symbol;
  Location location;
};

/// Where a declaration stands in the source, without its body or its closing `;`.
struct Heading {
  /// Its first token.
  Location start;
  /// Its first token that is not part of an attribute.
  Location signature;
  Location end;
};

/// `#!Name` or `#!Name(arguments)`.
struct Attribute {
  /// Absent unless there is exactly one.
  Symbol argument() const { return arguments.size() == 1 ? arguments.front().symbol : Symbol(); }

  Name name;
  SmallVector<Name, 1> arguments;
};

/// The attributes and words, such as `pure`, that stand before a declaration's keyword.
struct Modifiers {
  bool has(Symbol wanted) const {
    return llvm::any_of(words, [&](Name name) { return name.symbol == wanted; });
  }

  Location start;
  std::vector<Attribute> attributes;
  SmallVector<Name, 2> words;
};

/// A type, integer or region parameter.
struct GenericParameter {
  Name name;
  bool isRegion = false;
  /// The words after the name: `copy`, `Int`, `rw` and so on. `allows` is left out.
  SmallVector<Name, 1> words;
};

struct Parameter {
  /// Has no symbol in a bound, or when written `_`.
  Name name;
  Node type;
  Node defaultValue;
  bool isVirtual = false;
  bool isScoped = false;
};

/// `func name(A, B) R`. A callable's bound has the name `__call`.
struct FunctionBound {
  Name name;
  bool isPure = false;
  std::vector<Parameter> parameters;
  Node result;
};

struct ImplementsBound {
  Node type;
  Node interface;
};

struct Generics {
  std::vector<GenericParameter> parameters;
  std::vector<FunctionBound> functions;
  std::vector<ImplementsBound> interfaces;
};

struct FunctionDeclaration {
  Name name;
  Modifiers modifiers;
  Generics generics;
  std::vector<Parameter> parameters;
  Node result;
  /// Absent if there is none, if it has a syntax error, or if it was skipped. See `bodyOf`.
  Node body;
  /// The token that opens a body that was skipped.
  std::optional<uint32_t> skippedBody;
  bool hasBody = false;
  /// Its parameters end in `...`.
  bool isVariadic = false;
  /// The closing brace of the body.
  Location end;
  Heading heading;
};

struct Field {
  Name name;
  Node type;
  Node defaultValue;
  bool isSettable = false;
  bool isPrivate = false;
  Heading heading;
};

struct Variant {
  Name name;
  std::vector<Field> fields;
  Node value;
  /// Includes the fields.
  Heading heading;
};

struct TypeDeclaration {
  /// `struct`, `enum` or `interface`.
  Symbol keyword;
  Name name;
  /// Includes the words that follow the name, `imm` and `packed`.
  Modifiers modifiers;
  Generics generics;
  /// The type of an enum's values, if it is written.
  Node valueType;
  /// A struct has one variant, with the struct's name.
  std::vector<Variant> variants;
  std::vector<FunctionDeclaration> methods;
  Heading heading;
};

/// `type Name<T> = Other<T>;`
struct AliasDeclaration {
  Name name;
  Modifiers modifiers;
  Generics generics;
  Node type;
  /// Includes the type.
  Heading heading;
};

struct ImplDeclaration {
  Location location;
  Generics generics;
  Node interface;
  Node type;
};

struct ConstDeclaration {
  Name name;
  Modifiers modifiers;
  Node type;
  Node value;
  /// Includes the value.
  Heading heading;
};

struct Import {
  Location location;
  /// The folders, outermost first.
  SmallVector<Symbol> path;
  /// Whether it ends in `.*`. If not, the last part of the path may name a declaration.
  bool isWildcard = false;
  /// The name after `as`, through which alone the package is then seen.
  Symbol alias;
};

/// A `std::vector` would copy these as it grows, since their moves may throw.
template <typename Declaration>
using Declarations = SmallVector<Declaration, 0>;

struct File {
  FileId source;
  bool isVale = false;
  /// It has a `spawn` in a body that was parsed.
  bool spawns = false;
  std::unique_ptr<Tree> tree = std::make_unique<Tree>();
  std::vector<Comment> comments;
  /// Kept only if bodies were skipped.
  std::vector<Token> tokens;

  std::vector<Import> imports;
  Declarations<FunctionDeclaration> functions;
  /// `test` blocks, as functions whose name is the test's title.
  Declarations<FunctionDeclaration> tests;
  Declarations<TypeDeclaration> types;
  std::vector<AliasDeclaration> aliases;
  std::vector<ImplDeclaration> impls;
  std::vector<ConstDeclaration> constants;
  /// What declarations with a syntax error would have declared. Uses of these report nothing.
  std::vector<Symbol> brokenNames;
};

} // namespace glen::syntax
