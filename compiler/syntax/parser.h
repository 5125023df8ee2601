// The recursive-descent parser, whose parts are defined in the parse_*.cpp files.
#pragma once

#include "syntax/lexer.h"
#include "syntax/parse.h"

namespace glen::syntax {

/// After a syntax error the parser sees only `End` tokens, so every rule returns promptly, with
/// nodes that nobody will read. `parseFile` and `attempt` recover from that state.
class Parser {
public:
  Parser(ArrayRef<Token> tokens, Tree& tree, Diagnostics& diagnostics, Outline* outline)
      : tokens_(tokens), tree_(tree), diagnostics_(diagnostics), outline_(outline) {}

  void parseFile(File& file, Bodies bodies);
  Node parseBlockAt(size_t opener) {
    at_ = opener;
    return parseBlock();
  }

private:
  using Nodes = SmallVector<Node, 8>;

  /// How tightly binary operators bind, loosest first.
  enum class Precedence : uint8_t {
    None,
    Comparison,
    Range,
    Named,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
  };

  struct BinaryOperator {
    Symbol name;
    Precedence precedence = Precedence::None;
    unsigned tokenCount = 1;
  };

  /// Counts one level of recursion against the nesting limit.
  class Nested {
  public:
    explicit Nested(Parser& parser);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --parser_.depth_; }

  private:
    Parser& parser_;
  };

  // parser.cpp: tokens, errors and nodes.
  const Token& peek(size_t ahead = 0) const {
    return hasFailed_ || at_ + ahead >= tokens_.size() ? tokens_.back() : tokens_[at_ + ahead];
  }
  bool at(TokenKind kind, size_t ahead = 0) const { return peek(ahead).kind == kind; }
  bool at(Symbol word, size_t ahead = 0) const {
    return at(TokenKind::Word, ahead) && peek(ahead).symbol == word;
  }
  bool atTouching(TokenKind kind, size_t ahead = 0) const {
    return at(kind, ahead) && peek(ahead).touchesPrevious;
  }
  bool atName(size_t ahead = 0) const {
    return at(TokenKind::Word, ahead) && !word::isReserved(peek(ahead).symbol);
  }
  template <typename KindOrWord>
  bool accept(KindOrWord wanted) {
    if (!at(wanted)) return false;
    advance();
    return true;
  }
  Location here() const { return peek().location; }
  Location previousEnd() const { return tokens_[at_ - 1].end(); }
  const Token& advance();
  bool followsCloser(TokenKind kind, size_t ahead = 0) const;
  void expect(TokenKind kind);
  void expect(Symbol word);
  void expectSemicolon();
  Name expectName(StringRef what = "a name");
  void parseList(Form form, TokenKind closer, llvm::function_ref<void()> parseItem);
  void rewind(size_t position);
  bool attempt(llvm::function_ref<bool()> rule);
  void fail(ErrorKind kind, Location location, StringRef message, StringRef help = "");
  void failExpected(StringRef what);
  Node make(NodeKind kind, Location location, ArrayRef<Node> children = {},
            NodeFlag flag = NodeFlag::None);
  Node make(NodeKind kind, Name name, ArrayRef<Node> children = {}, NodeFlag flag = NodeFlag::None);

  // Notes for the outline, if one is wanted.
  /// The phrase from `first` ends here.
  void note(Form form, size_t first) { note(form, first, first); }
  void note(Form form, size_t first, size_t head) {
    if (outline_) outline_->add(form, head, first, at_);
  }
  /// An item starts here.
  void noteItem() { noteItem(at_); }
  void noteItem(size_t start) {
    if (outline_) outline_->openItems.push_back(start);
  }
  /// The next token makes one unit with the last.
  void noteJoint() {
    if (outline_) outline_->joints.push_back(at_);
  }
  void advancePrefix() {
    advance();
    noteJoint();
  }
  bool acceptJoined(TokenKind kind) {
    if (at(kind)) noteJoint();
    return accept(kind);
  }
  void expectJoined(TokenKind kind) {
    noteJoint();
    expect(kind);
  }

  // parse_declaration.cpp
  void parseDeclaration();
  bool atDeclaration() const;
  void recover(size_t declarationStart);
  Modifiers parseModifiers();
  Attribute parseAttribute();
  Name parseAttributeArgument();
  Heading beginHeading(const Modifiers& modifiers) const;
  void checkModifiers(const Modifiers& modifiers, ArrayRef<Symbol> allowed, StringRef what);
  void parseImport();
  void parseAlias(Modifiers modifiers);
  void parseConstant(Modifiers modifiers);
  void parseImpl();
  void parseTest();
  void parseFunctionDeclaration(Modifiers modifiers);
  FunctionDeclaration parseSignature(Modifiers modifiers);
  void parseBody(FunctionDeclaration& function, size_t head);
  Name parseFunctionName();
  Parameter parseParameter();
  Node parseDefault();
  Node parseResultType();
  void parseGenericParameters(Generics& generics);
  void parseWhereClause(Generics& generics, size_t head);
  void parseFunctionBound(Generics& generics);

  // parse_type_declaration.cpp
  void parseTypeDeclaration(Modifiers modifiers);
  std::vector<Field> parseFields(size_t head);
  void parseVariants(TypeDeclaration& type, size_t head);
  void parseMethods(TypeDeclaration& type, size_t head);

  // parse_type.cpp
  bool atType(size_t ahead = 0) const;
  bool atScoped() const;
  Node parseType();
  Node parseNamedType();
  Node parseQualifier();
  Node parseFunctionType();
  Node parseTupleType();
  Node parseArrayType(bool needsElement);
  bool parseMutability();
  Nodes parseTypeArguments();

  // parse_pattern.cpp
  Node parsePattern();
  Node parseSinglePattern();
  Node parsePatternEnd();
  Node parseNamedPattern();
  Node parseBinding();
  void noteLocal(Symbol name);
  Node parseDestructure(Location location, Node type);
  Node tryParsePatternAndAssign();

  // parse_statement.cpp
  Node parseBlock() { return parseBlock(at_); }
  Node parseBlock(size_t head);
  Node parseStatement();
  bool atBlockForm() const;
  bool atMatch() const;
  bool atLabel() const;
  bool atDefer() const;
  Node parseBlockForm();
  Node parseIf();
  Node parseWhile(Symbol label);
  Node parseForeach(Symbol label);
  Node parseMatch();
  Node parseCondition(Nodes& declarations);
  Node parseChain(Node pattern, Location location);
  Node parseGuard();
  Node parseHead();
  Node parseArrowBody();

  // parse_operator.cpp
  Node parseExpression();
  Node parseBracketed();
  Node parseValue();
  Node parseSet();
  Node parseLogical();
  Node continueLogical(Node left, size_t head);
  BinaryOperator peekBinaryOperator() const;
  void advanceOperator(BinaryOperator binary);
  Node parseBinary(Precedence looser);
  Node parsePrefix();
  Node parsePostfix();
  Node parseMember(Node owner);
  void parseCallArguments(Nodes& arguments);
  Node parseIndex();
  void parseArguments(Nodes& arguments, Form form, TokenKind closer);

  // parse_primary.cpp
  bool atExpression(size_t ahead = 0) const;
  bool atOperatorCall() const;
  Node parsePrimary();
  Node parseWordExpression();
  Node parseName();
  Node parseNumber(Location location, NodeFlag sign);
  Node parseString();
  Node parseFormat(Node value);
  Node parseParentheses();
  Node parseArrayExpression();
  Node parseFixedArrayExpression();
  Node parseArrowLambda();
  Node parseBraceLambda();
  Node parsePlaceholder();

  // parse_vale.cpp: what only `.vale` files may write.
  bool isInVale() const { return file_ && file_->isVale; }
  Node tryParseValeLogic();
  Name translateValeType(Name name, size_t argumentCount) const;
  void rejectValeParameter(Name word);

  // foreign_habits.cpp: spellings from other languages, which get Glen's in return.
  void rejectForeignStatement();
  void rejectForeignContinuation();
  void rejectForeignOperand();
  void rejectForeignDeclaration();
  void rejectForeignAnnotation();

  ArrayRef<Token> tokens_;
  Tree& tree_;
  Diagnostics& diagnostics_;
  Outline* outline_;
  /// Where declarations go.
  File* file_ = nullptr;
  Bodies bodies_ = Bodies::AtOnce;
  size_t at_ = 0;
  unsigned depth_ = 0;
  bool hasFailed_ = false;
  bool isAttempting_ = false;
  /// The tokens at which an attempt has failed. Without this, nested ones take exponential time.
  DenseSet<size_t> failedAttempts_;
  /// In the head of an `if`, `while`, `foreach` or `match`, where `{` opens the body.
  bool isInHead_ = false;
  /// In a guard, where `=>` ends the expression.
  bool isInGuard_ = false;
  /// The current declaration has a local called `defer` or `unsafe`, which is then no keyword.
  SmallVector<Symbol, 2> keywordLocals_;
  /// An index's range may end here with no second operand.
  size_t openRangeEnd_ = 0;
  /// The parameters that `_` has made for the nearest brace lambda, if there is one.
  Nodes* placeholders_ = nullptr;
  /// What the current declaration has named so far.
  SmallVector<Symbol> declaredNames_;
};

} // namespace glen::syntax
