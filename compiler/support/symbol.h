// Interned strings.
#pragma once

#include "support/common.h"
#include "support/id.h"

namespace glen {

/// A string that compares by identity. Symbols last until `forgetSymbols`.
using Symbol = Id<struct SymbolTag>;

Symbol intern(StringRef text);
/// The text of `symbol`, or nothing for the default symbol.
StringRef spelling(Symbol symbol);
llvm::raw_ostream& operator<<(llvm::raw_ostream& out, Symbol symbol);

/// Frees every symbol but those in `word`, for a process that checks one program after another.
void forgetSymbols();

/// Symbols that the compiler knows, which are interned before any other.
namespace word {

enum class Position : uint32_t {
#define GLEN_WORD(Name, text) Name,
#include "support/words.def"
};

#define GLEN_WORD(Name, text) inline constexpr Symbol Name{static_cast<size_t>(Position::Name)};
#include "support/words.def"

/// Whether `symbol` can never name anything.
constexpr bool isReserved(Symbol symbol) { return symbol <= While; }
/// Whether `symbol` is in one of the first two groups of words.def. `func` and its like are not.
constexpr bool isKeyword(Symbol symbol) { return symbol <= Unsafe; }

} // namespace word

/// The candidate that `name` is most likely a misspelling of, if any is close.
Symbol nearestSpelling(Symbol name, ArrayRef<Symbol> candidates);

} // namespace glen
