// Spellings from C, Rust and C#. Each rule fires only where the text cannot be valid Glen.
#include "syntax/parser.h"

namespace glen::syntax {
namespace {

bool isOneOf(const Token& token, std::initializer_list<StringRef> words) {
  return token.kind == TokenKind::Word && llvm::is_contained(words, spelling(token.symbol));
}

} // namespace

void Parser::rejectForeignStatement() {
  if (!atName()) return;
  Location location = here();
  Symbol first = peek().symbol;
  bool declares = atName(1) && (at(TokenKind::Assign, 2) || at(TokenKind::Colon, 2) || atName(2));
  if (declares && isOneOf(peek(), {"let", "var", "const", "auto", "val"})) {
    Symbol name = peek(at(word::Mut, 1) ? 2 : 1).symbol;
    fail(ErrorKind::SyntaxForeign, location, format("Glen has no `{0}` for locals", first),
         format("declare it with `{0} = value;`, and change it with `set {0} = value;`", name));
  } else if (declares && isOneOf(peek(), {"int", "float", "double", "bool", "string", "long"})) {
    fail(ErrorKind::SyntaxForeign, location, "the type comes after the name",
         format("write `{0} = value;`, or `{0} Type = value;`", peek(1).symbol));
  } else if (first == word::For && (at(word::In, 2) || followsCloser(TokenKind::OpenBrace, 1))) {
    fail(ErrorKind::SyntaxForeign, location, "Glen has no `for`",
         "write `foreach item in items { }`, or `foreach i in 0..n { }`");
  } else if (at(TokenKind::Colon, 1) && !at(TokenKind::Colon, 2)) {
    advance();
    rejectForeignAnnotation();
  } else if (at(TokenKind::OpenBrace, 1) && isOneOf(peek(), {"loop", "do"})) {
    fail(ErrorKind::SyntaxForeign, location, format("Glen has no `{0}`", first),
         "write `while true { }`, and leave it with `break`");
  } else if (followsCloser(TokenKind::OpenBrace, 1) && isOneOf(peek(), {"switch"})) {
    fail(ErrorKind::SyntaxForeign, location, "Glen has no `switch`",
         "write `match value { 0 => a, _ => b }`");
  }
}

/// Looks at what follows a finished operand.
void Parser::rejectForeignContinuation() {
  auto reject = [&](StringRef message, StringRef help) {
    fail(ErrorKind::SyntaxForeign, here(), message, help);
  };
  BinaryOperator binary = peekBinaryOperator();
  bool isDoubled = atTouching(peek().kind, 1) && (!atExpression(2) || at(TokenKind::Plus));
  if (at(TokenKind::AndAnd)) {
    reject("`&&` is not a binary operator", "write `and`");
  } else if (at(TokenKind::OrOr)) {
    reject("`||` is not an operator", "write `or`");
  } else if ((at(TokenKind::Plus) || at(TokenKind::Minus)) && isDoubled) {
    reject(format("Glen has no `{0}{0}`", binary.name),
           format("write `set x {0}= 1`", binary.name));
  } else if (at(TokenKind::Assign)) {
    bool followsList = tokens_[at_ - 1].kind == TokenKind::CloseParen;
    reject("an assignment needs `set`",
           followsList ? "write `set place = value`; a tuple is taken apart with `[a, b] = value`"
                       : "write `set place = value`, or `==` to compare");
  } else if (binary.precedence >= Precedence::BitOr && at(TokenKind::Assign, binary.tokenCount)) {
    reject("an assignment needs `set`", format("write `set place {0}= value`", binary.name));
  } else if (at(TokenKind::Colon) && atTouching(TokenKind::Colon, 1)) {
    reject("Glen has no `::`",
           "write `Colour.Red()`, or just `Red()`; a constructor is called by its type's name");
  } else if (at(TokenKind::ThinArrow)) {
    reject("Glen has no `->`", "`.` reaches through a reference");
  } else if (at(word::As) && atName(1) && !atExpression(2)) {
    bool isGlens = isOneOf(peek(1), {"int", "float", "i8", "i16", "i32", "i64", "u8", "u16", "u32",
                                     "u64", "f32", "f64"});
    reject("Glen has no `as` between numbers",
           isGlens ? format("write `{0}(value)`", peek(1).symbol)
                   : "call the type, as in `float(value)` or `i64(value)`");
  } else if (atTouching(TokenKind::Bang) && at(TokenKind::OpenParen, 1)) {
    reject("Glen has no macros", R"(leave out the `!`; strings insert values: "x is {x}")");
  }
}

/// Looks at the start of an operand.
void Parser::rejectForeignOperand() {
  if (at(TokenKind::Bang)) {
    fail(ErrorKind::SyntaxForeign, here(), "`!` is not an operator", "write `not`");
  } else if (at(TokenKind::Plus) && atTouching(TokenKind::Plus, 1)) {
    rejectForeignContinuation();
  } else if (at(TokenKind::Region) && at_ > 0 && tokens_[at_ - 1].kind == TokenKind::Quote) {
    fail(ErrorKind::SyntaxForeign, tokens_[at_ - 1].location, "single quotes hold one character",
         "write a string in double quotes");
  } else if (at(TokenKind::Bar) || at(TokenKind::OrOr)) {
    fail(ErrorKind::SyntaxForeign, here(), "a lambda does not start with `|`",
         "write `x => x * 2`, or `{ _ * 2 }`");
  } else if (at(TokenKind::Slash) && atTouching(TokenKind::Star, 1)) {
    fail(ErrorKind::SyntaxForeign, here(), "Glen has no block comments", "use `//`");
  } else if (atName(1) && !peek(1).startsLine && isOneOf(peek(), {"new"}) &&
             (atTouching(TokenKind::OpenParen, 2) || atTouching(TokenKind::Less, 2))) {
    fail(ErrorKind::SyntaxForeign, here(), "Glen has no `new`",
         format("call the constructor: `{0}{1}(..)`", peek(1).symbol,
                at(TokenKind::Less, 2) ? "<..>" : ""));
  }
}

void Parser::rejectForeignDeclaration() {
  auto reject = [&](StringRef help) {
    if (atName(1)) declaredNames_.push_back(peek(1).symbol);
    fail(ErrorKind::SyntaxForeign, here(),
         format("a declaration does not start with `{0}`", peek().symbol), help);
  };
  if (isOneOf(peek(), {"fn", "def", "function", "fun", "void", "int"}))
    reject("write `func name(parameter Type) Result { }`");
  else if (isOneOf(peek(), {"pub", "public", "static"}))
    reject("declarations are public unless they are marked `priv`");
  else if (isOneOf(peek(), {"class"}))
    reject("write `struct Name { field Type; }`");
  else if (isOneOf(peek(), {"trait"}))
    reject("write `interface Name { }`");
  else if (isOneOf(peek(), {"use", "using"}))
    reject("write `import some.package.*;`");
  else if (isOneOf(peek(), {"let", "var"}) || (atName() && at(TokenKind::Assign, 1)))
    reject("no global is mutable; write `const NAME = value;`");
  else
    rejectForeignOperand();
}

/// Looks at what stands between a name and its type.
void Parser::rejectForeignAnnotation() {
  if (at(TokenKind::Colon))
    fail(ErrorKind::SyntaxForeign, here(), "a type needs no `:` before it", "write `name Type`");
  else if (at(TokenKind::ThinArrow))
    fail(ErrorKind::SyntaxForeign, here(), "a result needs no `->` before it",
         "write `func name() Result`");
}

} // namespace glen::syntax
