// Blocks, statements, and the expressions that end in a block.
#include "syntax/parser.h"

#include "support/limits.h"
#include "llvm/Support/SaveAndRestore.h"

namespace glen::syntax {

/// `head` is the keyword that the block belongs to.
Node Parser::parseBlock(size_t head) {
  Nested nested(*this);
  llvm::SaveAndRestore inHead(isInHead_, false);
  llvm::SaveAndRestore inGuard(isInGuard_, false);
  Location location = here();
  size_t opener = at_;
  bool isClosed = peek().closer != 0;
  expect(TokenKind::OpenBrace);
  Nodes statements;
  bool isValued = false;
  while (!at(TokenKind::CloseBrace) && !at(TokenKind::End)) {
    if (accept(TokenKind::Semicolon)) {
      isValued = false;
      continue;
    }
    if (!isClosed && atDeclaration())
      fail(ErrorKind::SyntaxExpected, location, "this `{` is never closed");
    if (at(word::Func) && atName(1) && (at(TokenKind::OpenParen, 2) || at(TokenKind::Less, 2)))
      fail(ErrorKind::SyntaxMisplaced, here(), "a function cannot be declared inside another",
           "move it outside, or write a lambda");
    noteItem();
    bool isBlockForm = atBlockForm() || atLabel();
    bool endsInBrace = isBlockForm || (atDefer() && at(TokenKind::OpenBrace, 1));
    Node statement = isBlockForm ? parseBlockForm() : parseStatement();
    statements.push_back(statement);
    bool isExpression = !statement.is(NodeKind::Declaration) && !statement.is(NodeKind::Destruct) &&
                        !statement.is(NodeKind::Defer);
    isValued = isExpression && at(TokenKind::CloseBrace);
    if (!endsInBrace && !isValued) expectSemicolon();
  }
  expect(TokenKind::CloseBrace);
  note(Form::Statements, opener, head);
  return make(NodeKind::Block, location, statements, isValued ? NodeFlag::Valued : NodeFlag::None);
}

Node Parser::parseStatement() {
  Location location = here();
  if (at(word::Destruct) && atName(1)) {
    advance();
    return make(NodeKind::Destruct, location, parseExpression());
  }
  rejectForeignStatement();
  // `_` is no type, so `defer _ = e` declares no local named `defer`.
  if (atDefer() && at(word::Underscore, 1) && at(TokenKind::Assign, 2)) {
    advance();
    Location start = here();
    return make(NodeKind::Defer, location, make(NodeKind::Block, start, parseStatement()));
  }
  if (Node pattern = tryParsePatternAndAssign())
    return make(NodeKind::Declaration, location, {pattern, parseValue()});
  if (!atDefer()) return parseExpression();
  advance();
  return make(NodeKind::Defer, location,
              at(TokenKind::OpenBrace) ? parseBlock(at_ - 1) : parseExpression());
}

bool Parser::atDefer() const {
  return at(word::Defer) && (at(TokenKind::Word, 1) || at(TokenKind::OpenBrace, 1)) &&
         !llvm::is_contained(keywordLocals_, word::Defer);
}

bool Parser::atLabel() const {
  return atName() && at(TokenKind::Colon, 1) &&
         (at(word::While, 2) || at(word::Foreach, 2) ||
          (at(word::Parallel, 2) && at(word::Foreach, 3)));
}

bool Parser::atBlockForm() const {
  if (!at(TokenKind::Word) || !word::isKeyword(peek().symbol)) return false;
  if (at(word::Block)) return at(TokenKind::OpenBrace, 1) && !isInHead_;
  if (at(word::Unsafe))
    return at(TokenKind::OpenBrace, 1) &&
           (!isInHead_ || !llvm::is_contained(keywordLocals_, word::Unsafe));
  if (at(word::Pure)) return at(word::Block, 1);
  if (at(word::Parallel)) return at(word::Foreach, 1);
  return at(word::If) || at(word::While) || at(word::Foreach) || atMatch();
}

/// `match` is a name wherever what follows could continue an expression that starts with it.
/// Spacing decides: `match(x);`, `match[0]` and `match - 1` use a name, while `match (x) {` and
/// `match -x {` begin a `match`. In `match Type = value`, it is the name that is declared.
bool Parser::atMatch() const {
  if (!at(word::Match) || !atExpression(1) || at(TokenKind::OpenBrace, 1)) return false;
  if (at(TokenKind::OpenParen, 1) || at(TokenKind::OpenBracket, 1))
    return !peek(1).touchesPrevious || followsCloser(TokenKind::OpenBrace, 1);
  if (at(TokenKind::Minus, 1) || at(TokenKind::Ampersand, 1))
    return !peek(1).touchesPrevious && peek(2).touchesPrevious;
  return !at(TokenKind::Assign, 2);
}

Node Parser::parseBlockForm() {
  Location location = here();
  Symbol label = atLabel() ? advance().symbol : Symbol();
  if (label) advance();
  if (at(word::If)) return parseIf();
  if (at(word::While)) return parseWhile(label);
  if (at(word::Match)) return parseMatch();
  if (accept(word::Block)) return parseBlock();
  if (accept(word::Unsafe)) return make(NodeKind::UnsafeBlock, location, parseBlock());
  if (!accept(word::Pure)) return parseForeach(label);
  advance();
  return make(NodeKind::PureBlock, location, parseBlock());
}

Node Parser::parseHead() {
  llvm::SaveAndRestore head(isInHead_, true);
  return parseExpression();
}

/// Parses a condition, and adds the declarations that stand before it to `declarations`.
Node Parser::parseCondition(Nodes& declarations) {
  llvm::SaveAndRestore head(isInHead_, true);
  while (true) {
    Location location = here();
    Node pattern = tryParsePatternAndAssign();
    bool hasBrackets = pattern && tokens_[at_ - 2].kind == TokenKind::CloseBracket;
    Node condition = pattern && !hasBrackets
                         ? make(NodeKind::PatternTest, location, {pattern, parseExpression()})
                         : parseChain(pattern, location);
    if (!condition.is(NodeKind::PatternTest) || !accept(TokenKind::Semicolon)) return condition;
    declarations.push_back(make(NodeKind::Declaration, location, {condition[0], condition[1]}));
  }
}

/// Parses tests and patterns that `and` joins. `pattern` is the first one's, if it has been parsed.
Node Parser::parseChain(Node pattern, Location location) {
  Nested nested(*this);
  size_t head = at_;
  Nodes links;
  auto addLink = [&] {
    Node value = parseBinary(Precedence::None);
    if (pattern)
      links.push_back(make(NodeKind::PatternTest, location, {pattern, value}));
    else if (links.empty() || links.back().is(NodeKind::PatternTest))
      links.push_back(value);
    else
      links.back() = make(NodeKind::Logical, Name{word::And, location}, {links.back(), value});
  };
  addLink();
  if (!pattern && at(word::Or)) return continueLogical(links.front(), head);
  while (at(word::And)) {
    size_t operatorAt = at_;
    location = advance().location;
    noteItem();
    pattern = tryParsePatternAndAssign();
    addLink();
    note(Form::Operation, operatorAt, head);
  }
  if (at(word::Or)) {
    bool isLogical = links.size() == 1 && links.front().is(NodeKind::Logical);
    fail(ErrorKind::SyntaxMixedLogic, here(),
         format("mixing {0} with `or` needs parentheses", isLogical ? "`and`" : "a pattern"),
         isLogical ? "write `(a and b) or c`, or `a and (b or c)`"
                   : "write `pattern = x and (a or b)`");
  }
  if (links.size() > limits::Nesting)
    fail(ErrorKind::LimitNesting, location,
         format("this chains more than {0} patterns and tests", limits::Nesting));
  return links.size() == 1 || hasFailed_ ? links.front()
                                         : make(NodeKind::Chain, links.front().location(), links);
}

/// An `else if` chain is parsed in a loop, so that it does not count as nesting.
Node Parser::parseIf() {
  struct Link {
    Location location;
    Nodes declarations;
    Node condition;
    Node then;
  };
  std::vector<Link> chain;
  size_t head = at_;
  bool hasElse = false;
  do {
    Link link{.location = advance().location};
    link.condition = parseCondition(link.declarations);
    link.then = parseBlock(head);
    chain.push_back(std::move(link));
    hasElse = accept(word::Else);
  } while (hasElse && at(word::If));

  Node rest = hasElse ? parseBlock(head) : Node();
  for (Link& link : llvm::reverse(chain)) {
    rest = make(NodeKind::If, link.location, {link.condition, link.then, rest});
    if (link.declarations.empty()) continue;
    link.declarations.push_back(rest);
    rest = make(NodeKind::Block, link.location, link.declarations, NodeFlag::Valued);
  }
  return rest;
}

Node Parser::parseWhile(Symbol label) {
  size_t head = at_;
  Location location = advance().location;
  Nodes iteration;
  Node condition = parseCondition(iteration);
  while (condition.is(NodeKind::Parentheses)) condition = condition[0];
  Node body = parseBlock(head);
  if (iteration.empty()) return make(NodeKind::While, Name{label, location}, {condition, body});

  iteration.push_back(
      make(NodeKind::If, location, {condition, body, make(NodeKind::Break, location)}));
  Node always = make(NodeKind::Boolean, Name{word::True, location});
  return make(NodeKind::While, Name{label, location},
              {always, make(NodeKind::Block, location, iteration)});
}

Node Parser::parseForeach(Symbol label) {
  size_t head = at_;
  Location location = here();
  NodeFlag flag = accept(word::Parallel) ? NodeFlag::Parallel : NodeFlag::None;
  expect(word::Foreach);
  if (at(TokenKind::OpenParen)) {
    fail(ErrorKind::SyntaxForeign, here(), "expected a pattern, but found `(`",
         "write `foreach item in items { }`, or `foreach [a, b] in pairs { }`");
  }
  Node pattern = parsePattern();
  expect(word::In);
  Node source = parseHead();
  return make(NodeKind::Foreach, Name{label, location}, {pattern, source, parseBlock(head)}, flag);
}

Node Parser::parseMatch() {
  size_t head = at_;
  Location location = advance().location;
  Nodes children{parseHead()};
  llvm::SaveAndRestore inHead(isInHead_, false);
  llvm::SaveAndRestore inGuard(isInGuard_, false);
  size_t opener = at_;
  expect(TokenKind::OpenBrace);
  while (!at(TokenKind::CloseBrace) && !at(TokenKind::End)) {
    noteItem();
    Location armLocation = here();
    Node pattern = parsePattern();
    Node guard = accept(word::If) ? parseGuard() : Node();
    expect(TokenKind::FatArrow);
    children.push_back(make(NodeKind::Arm, armLocation, {pattern, parseArrowBody(), guard}));
    bool endsInBrace = tokens_[at_ - 1].kind == TokenKind::CloseBrace;
    if (!accept(TokenKind::Comma) && !endsInBrace && !at(TokenKind::CloseBrace))
      expect(TokenKind::Comma);
  }
  expect(TokenKind::CloseBrace);
  note(Form::Arms, opener, head);
  return make(NodeKind::Match, location, children);
}

Node Parser::parseGuard() {
  llvm::SaveAndRestore inGuard(isInGuard_, true);
  return parseExpression();
}

Node Parser::parseArrowBody() { return at(TokenKind::OpenBrace) ? parseBlock() : parseValue(); }

} // namespace glen::syntax
