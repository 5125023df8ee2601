#include "syntax/parser.h"

#include "support/limits.h"

#include "llvm/Support/SaveAndRestore.h"

namespace glen::syntax {

File parse(const Sources& sources, FileId source, Diagnostics& diagnostics, Bodies bodies,
           Outline* outline) {
  Tokens lexed = lex(sources[source], diagnostics);
  File file{
      .source = source, .isVale = isVale(sources[source]), .comments = std::move(lexed.comments)};
  if (bodies == Bodies::AtOnce) file.tree->reserveFor(lexed.tokens.size());
  if (outline) outline->tokens = lexed.tokens;
  Parser(lexed.tokens, *file.tree, diagnostics, outline).parseFile(file, bodies);
  if (bodies == Bodies::OnDemand) file.tokens = std::move(lexed.tokens);
  return file;
}

Node bodyOf(const FunctionDeclaration& function, const File& file, Diagnostics& diagnostics) {
  if (!function.skippedBody) return function.body;
  return Parser(file.tokens, *file.tree, diagnostics, nullptr).parseBlockAt(*function.skippedBody);
}

Parser::Nested::Nested(Parser& parser) : parser_(parser) {
  if (++parser.depth_ <= limits::Nesting) return;
  parser.fail(ErrorKind::LimitNesting, parser.here(),
              format("this is nested more than {0} levels deep", limits::Nesting));
}

const Token& Parser::advance() {
  const Token& token = peek();
  if (token.kind != TokenKind::End) ++at_;
  return token;
}

/// Whether `kind` comes right after the bracket that closes the one `ahead`.
bool Parser::followsCloser(TokenKind kind, size_t ahead) const {
  uint32_t closer = peek(ahead).closer;
  return closer != 0 && tokens_[closer + 1].kind == kind;
}

void Parser::expect(TokenKind kind) {
  if (accept(kind)) return;
  if (isAttempting_) {
    hasFailed_ = true;
    return;
  }
  rejectForeignContinuation();
  failExpected(describe(kind));
}

void Parser::expect(Symbol word) {
  if (!accept(word)) failExpected(format("`{0}`", word));
}

void Parser::expectSemicolon() {
  if (accept(TokenKind::Semicolon)) return;
  rejectForeignContinuation();
  fail(ErrorKind::SyntaxExpected, previousEnd(), "expected `;`");
}

Name Parser::expectName(StringRef what) {
  if (!atName()) failExpected(what);
  const Token& token = advance();
  return {token.symbol, token.location};
}

/// Parses what follows an opening bracket: items with commas between them, and perhaps after them,
/// and then `closer`.
void Parser::parseList(Form form, TokenKind closer, llvm::function_ref<void()> parseItem) {
  size_t opener = at_ - 1;
  noteJoint();
  while (!at(closer) && !at(TokenKind::End)) {
    noteItem();
    parseItem();
    if (!accept(TokenKind::Comma)) break;
  }
  expectJoined(closer);
  note(form, opener);
}

void Parser::rewind(size_t position) {
  at_ = position;
  if (outline_) outline_->rewind(position);
}

/// Runs `rule` silently, and goes back to where it began unless it succeeds.
bool Parser::attempt(llvm::function_ref<bool()> rule) {
  if (hasFailed_ || failedAttempts_.contains(at_)) return false;
  llvm::SaveAndRestore attempting(isAttempting_, true);
  size_t start = at_;
  if (rule() && !hasFailed_) return true;
  failedAttempts_.insert(start);
  rewind(start);
  hasFailed_ = false;
  return false;
}

void Parser::fail(ErrorKind kind, Location location, StringRef message, StringRef help) {
  bool isReported = hasFailed_ || at(TokenKind::Error);
  if (!isReported && !isAttempting_)
    diagnostics_.error(kind, location, message.str()).help(help.str());
  hasFailed_ = true;
}

void Parser::failExpected(StringRef what) {
  if (isAttempting_ || hasFailed_) {
    hasFailed_ = true;
    return;
  }
  std::string found = at(TokenKind::Word) ? format("`{0}`", peek().symbol) : describe(peek().kind);
  // The end of the file may be an empty line, which would show nothing.
  Location location = at(TokenKind::End) && at_ > 0 ? previousEnd() : here();
  fail(ErrorKind::SyntaxExpected, location, format("expected {0}, but found {1}", what, found));
}

Node Parser::make(NodeKind kind, Location location, ArrayRef<Node> children, NodeFlag flag) {
  return make(kind, Name{{}, location}, children, flag);
}

Node Parser::make(NodeKind kind, Name name, ArrayRef<Node> children, NodeFlag flag) {
  if (hasFailed_) return {};
  Node node = tree_.add(kind, name.location, name.symbol, children, flag);
  if (node.height() > limits::ExpressionHeight) {
    fail(ErrorKind::LimitNesting, name.location,
         format("this chains more than {0} operations", limits::ExpressionHeight),
         "keep part of it in a local");
  }
  return node;
}

} // namespace glen::syntax
