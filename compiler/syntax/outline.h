// What part each token plays, for tools that work on a file's text and not on its meaning.
#pragma once

#include "syntax/token.h"

namespace glen::syntax {

enum class Form : uint8_t {
  // Brackets around items with commas between them.
  /// A call's arguments, or a function's parameters.
  Arguments,
  /// Type arguments, type parameters, indices, a pattern's parts, or a bound's parameters.
  Details,
  /// A tuple, or else one expression in parentheses, where a comma makes the difference.
  Tuple,
  /// As `Tuple`, for types.
  TupleType,
  /// An array literal's elements.
  Elements,

  // Braces around items. The head is the keyword that they belong to, or else the opening brace.
  Statements,
  /// Fields or variants.
  Members,
  Methods,
  Arms,

  /// `#!Name` or `#!Name(argument)`.
  Attribute,
  /// `where` and its bounds, which are the items. The head is the declaration's keyword.
  Bounds,
  /// An operand and its postfix forms. The items are the dots of the method calls.
  Chain,
  /// A binary operator and its right operand, which is the item. The head starts the left operand.
  Operation,
  /// The `=` or `=>` before a value.
  Introducer,
};

/// The tokens from `first` up to `end`, which is excluded. All positions are indices of tokens.
struct Phrase {
  Form form;
  uint32_t head;
  uint32_t first;
  uint32_t end;
  /// Where each item starts.
  SmallVector<uint32_t, 2> items;
};

/// The parser fills this in as it goes. It says nothing about the inside of a string, and it is
/// complete only if the file has no syntax error.
struct Outline {
  /// Adds a phrase, which takes the open items that start inside it.
  void add(Form form, uint32_t head, uint32_t first, uint32_t end);
  /// Forgets what was said of the token at `position` and of those after it, except that an item
  /// starts at that token.
  void rewind(uint32_t position);

  std::vector<Token> tokens;
  /// Each phrase comes after those inside it.
  std::vector<Phrase> phrases;
  /// The tokens that make one unit with the token before them: the operand of a prefix operator,
  /// the bracket of a call, the second half of `>=`, and so on.
  std::vector<uint32_t> joints;
  /// The starts of the items that no phrase has taken. In the end, those are the declarations.
  std::vector<uint32_t> openItems;
};

} // namespace glen::syntax
