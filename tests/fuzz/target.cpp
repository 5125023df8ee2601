// libFuzzer's two entry points. Changed bytes seldom get past the parser, so half of the mutations
// copy whole tokens from one place in the input to another.
#include "target.h"

#include "syntax/lexer.h"

#include <random>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);
// NOLINTEND(readability-identifier-naming)

namespace glen::fuzz {
namespace {

using syntax::Token;

class TokenMutator {
public:
  TokenMutator(StringRef text, unsigned seed)
      : file_{.text = text.str(), .start = Location(0)}, dice_(seed) {
    Diagnostics ignored;
    tokens_ = syntax::lex(file_, ignored).tokens;
  }

  /// Puts a token, a pair of brackets or a line in place of one that starts alike, or before it.
  std::string mutate() {
    size_t target = below(tokens_.size());
    size_t source = findLike(tokens_[target]);
    bool takesLine = tokens_[target].startsLine && below(2) == 0;
    size_t replaced = below(4) == 0 ? 0 : textFrom(target, takesLine).size();
    return std::string(file_.text)
        .replace(tokens_[target].location.index, replaced, textFrom(source, takesLine));
  }

private:
  size_t below(size_t limit) { return dice_() % limit; }

  size_t findLike(const Token& model) {
    size_t index = below(tokens_.size());
    while (tokens_[index].kind != model.kind || tokens_[index].startsLine != model.startsLine)
      index = (index + 1) % tokens_.size();
    return index;
  }

  /// Brackets are taken with all that they hold.
  StringRef textFrom(size_t first, bool takesLine) const {
    auto endOfGroup = [&](size_t index) { return std::max<size_t>(index, tokens_[index].closer); };
    size_t last = endOfGroup(first);
    while (takesLine && last + 1 < tokens_.size() && !tokens_[last + 1].startsLine)
      last = endOfGroup(last + 1);
    return StringRef(file_.text).slice(tokens_[first].location.index, tokens_[last].end().index);
  }

  SourceFile file_;
  std::mt19937 dice_;
  std::vector<Token> tokens_;
};

} // namespace
} // namespace glen::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  glen::fuzz::tryInput(llvm::toStringRef(llvm::ArrayRef(data, size)));
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  if (seed % 2 == 0) return LLVMFuzzerMutate(data, size, capacity);
  std::string mutant =
      glen::fuzz::TokenMutator(llvm::toStringRef(llvm::ArrayRef(data, size)), seed).mutate();
  return mutant.copy(reinterpret_cast<char*>(data), capacity);
}
// NOLINTEND(readability-identifier-naming)
