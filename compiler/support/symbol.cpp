#include "support/symbol.h"

#include "llvm/ADT/StringMap.h"

namespace glen {
namespace {

class Interner {
public:
  Interner() {
#define GLEN_WORD(Name, text) intern(text);
#include "support/words.def"
  }

  Symbol intern(StringRef text) {
    auto [entry, isNew] = symbols_.try_emplace(text);
    if (isNew) entry->second = spellings_.add(entry->first());
    return entry->second;
  }

  StringRef spelling(Symbol symbol) const { return spellings_[symbol]; }

private:
  llvm::StringMap<Symbol, llvm::BumpPtrAllocator> symbols_;
  IdVector<Symbol, StringRef> spellings_;
};

Interner& interner() {
  static Interner instance;
  return instance;
}

/// Swapped neighbours are the commonest slip, so anagrams count as one edit.
unsigned spellingDistance(StringRef a, StringRef b, unsigned limit) {
  unsigned distance = a.edit_distance_insensitive(b, /*AllowReplacements=*/true, limit + 1);
  bool isSwap = distance == 2 && std::ranges::is_permutation(a, b);
  return isSwap ? 1 : distance;
}

} // namespace

Symbol intern(StringRef text) { return interner().intern(text); }

void forgetSymbols() { interner() = Interner(); }

StringRef spelling(Symbol symbol) { return symbol ? interner().spelling(symbol) : StringRef(); }

llvm::raw_ostream& operator<<(llvm::raw_ostream& out, Symbol symbol) {
  return out << spelling(symbol);
}

Symbol nearestSpelling(Symbol name, ArrayRef<Symbol> candidates) {
  constexpr size_t LongestCompared = 100;
  StringRef text = spelling(name);
  if (text.size() > LongestCompared) return {};
  auto limit = static_cast<unsigned>(text.size() / 3);
  Symbol best;
  std::pair<unsigned, StringRef> bestRank(limit + 1, "");
  for (Symbol candidate : candidates) {
    if (candidate == name) continue;
    std::pair rank(spellingDistance(text, spelling(candidate), limit), spelling(candidate));
    if (rank < bestRank) {
      bestRank = rank;
      best = candidate;
    }
  }
  return best;
}

} // namespace glen
