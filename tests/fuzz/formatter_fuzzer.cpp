// Formatting keeps a file's tokens, comments and tree, and to format it again changes nothing.
#include "target.h"

#include "syntax/lexer.h"
#include "syntax/parse.h"
#include "tools/format/format.h"

namespace glen::fuzz {
namespace {

using syntax::TokenKind;

/// What a text says, found without the formatter's own means of comparing.
struct Meaning {
  bool isValid = false;
  /// Without commas, which the tree accounts for.
  std::vector<std::pair<TokenKind, Symbol>> tokens;
  std::vector<std::string> comments;
  std::string tree;
};

Meaning meaningOf(StringRef text) {
  Sources sources;
  Diagnostics diagnostics;
  FileId id = sources.add("input.glen", text);
  syntax::File file = syntax::parse(sources, id, diagnostics);
  Meaning meaning{.isValid = diagnostics.empty()};
  if (!meaning.isValid) return meaning;
  for (const syntax::Token& token : syntax::lex(sources[id], diagnostics).tokens)
    if (token.kind != TokenKind::Comma) meaning.tokens.emplace_back(token.kind, token.symbol);
  for (const syntax::Comment& comment : file.comments)
    meaning.comments.push_back(comment.text.rtrim().str());
  llvm::raw_string_ostream tree(meaning.tree);
  syntax::print(file, [](StringRef) { return true; }, tree);
  return meaning;
}

std::optional<std::string> formatted(StringRef text) {
  Sources sources;
  Diagnostics diagnostics;
  auto result = tools::formatSource(sources, sources.add("input.glen", text), diagnostics);
  require(result.has_value() == diagnostics.empty(), "a refusal, and only that, has a reason");
  return result;
}

} // namespace

void tryInput(StringRef input) {
  std::optional<std::string> output = formatted(input);
  Meaning before = meaningOf(input);
  require(output.has_value() == before.isValid, "just the files that parse are formatted");
  if (!output) return;
  Meaning after = meaningOf(*output);
  require(after.isValid, "the output parses");
  require(after.tokens == before.tokens, "the tokens stay the same");
  require(after.comments == before.comments, "the comments stay the same");
  require(after.tree == before.tree, "the tree stays the same");
  require(formatted(*output) == output, "to format again changes nothing");
}

} // namespace glen::fuzz
