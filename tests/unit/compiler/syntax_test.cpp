#include "pipeline.h"
#include "support/limits.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"

namespace glen::syntax {
namespace {

using enum TokenKind;

std::string grouped(Node node) {
  if (!node.is(NodeKind::Operator)) return spelling(node.symbol()).str();
  return format("({0} {1} {2})", grouped(node[0]), node.symbol(), grouped(node[1]));
}

class Syntax : public testing::Test {
protected:
  Tokens lexed(StringRef text) { return lex(sources_[sources_.add("a.glen", text)], diagnostics_); }
  File parsed(StringRef text) {
    return parse(sources_, sources_.add("a.glen", text), diagnostics_);
  }
  Strings errors() const { return listErrors(diagnostics_, sources_); }

  std::vector<TokenKind> kindsOf(StringRef text) {
    std::vector<TokenKind> kinds;
    for (const Token& token : lexed(text).tokens) kinds.push_back(token.kind);
    return kinds;
  }

  std::string treeOf(StringRef expression) {
    std::string text;
    llvm::raw_string_ostream out(text);
    print(parsed(format("func f() {{ {0} }", expression)), [](StringRef) { return true; }, out);
    EXPECT_EQ(errors(), Strings{});
    return text;
  }

  std::string groupingOf(StringRef expression) {
    File file = parsed(format("const X = {0};", expression));
    return grouped(file.constants.at(0).value);
  }

  Sources sources_;
  Diagnostics diagnostics_;
};

using Lexer = Syntax;
using Parser = Syntax;

TEST_F(Lexer, AQuoteMarksARegionACharacterOrAnIsolate) {
  EXPECT_EQ(kindsOf("r'T 'a' 'Board"), (std::vector{Region, Word, Character, Quote, Word, End}));
}

TEST_F(Parser, ASkippedBodyIsParsedOnDemand) {
  FileId source = sources_.add("a.glen", "func f() int { 1 + 2 }\nfunc g() { + }\nconst X = 1;");
  File file = parse(sources_, source, diagnostics_, Bodies::OnDemand);
  EXPECT_EQ(file.constants.size(), 1);
  EXPECT_EQ(grouped(bodyOf(file.functions[0], file, diagnostics_).last()), "(1 + 2)");
  EXPECT_TRUE(diagnostics_.empty());
  EXPECT_FALSE(bodyOf(file.functions[1], file, diagnostics_));
  EXPECT_EQ(diagnostics_.count(), 1);
}

TEST_F(Lexer, DotsInRangesAndMembersMakeNoFloats) {
  EXPECT_EQ(kindsOf("0..1 1.5"), (std::vector{Integer, DotDot, Integer, Float, End}));
  EXPECT_EQ(kindsOf("t.0.1"), (std::vector{Word, Dot, Integer, Dot, Integer, End}));
}

TEST_F(Lexer, StringsNestInInsertions) {
  EXPECT_EQ(kindsOf(R"("a{"b"}")"),
            (std::vector{StringOpen, StringText, InsertionOpen, StringOpen, StringText, StringClose,
                         InsertionClose, StringClose, End}));
}

TEST_F(Lexer, DecodesEscapesAndKeepsComments) {
  Tokens tokens = lexed(R"("\{\u00e9\n" // note)");
  EXPECT_EQ(spelling(tokens.tokens.at(1).symbol).str(), "{é\n");
  EXPECT_EQ(tokens.comments.at(0).text.str(), "// note");
}

TEST_F(Lexer, RejectsBytesThatAreNotUtf8) {
  lexed("a\n\xFF");
  EXPECT_EQ(errors(), Strings{"2: syntax.encoding"});
}

TEST_F(Parser, OperatorsBindByPrecedenceAndToTheLeft) {
  EXPECT_EQ(groupingOf("a - b - c * d"), "((a - b) - (c * d))");
  EXPECT_EQ(groupingOf("a | b & c << d == e"), "((a | (b & (c << d))) == e)");
}

TEST_F(Parser, OnlyATouchingAngleOpensTypeArguments) {
  EXPECT_NE(treeOf("a<b>(c)"), treeOf("a <b>(c)"));
  EXPECT_EQ(treeOf("a<b"), treeOf("a < b"));
}

TEST_F(Parser, ReducesValeSpellings) {
  EXPECT_EQ(treeOf("[#](a, b)"), treeOf("[a, b]"));
  EXPECT_EQ(treeOf("g(a&)"), treeOf("g(&a)"));
}

TEST_F(Parser, GoesOnAfterABrokenBody) {
  File file = parsed("func a() { x = 1\n y = 2; }\nfunc b() { 1 + }\nfunc c() { }");
  EXPECT_EQ(errors(), (Strings{"1: syntax.expected", "3: syntax.expected"}));
  ASSERT_EQ(file.functions.size(), 3U);
  EXPECT_FALSE(file.functions[0].body);
  EXPECT_TRUE(file.functions[2].body);
}

TEST_F(Parser, LimitsTheLengthOfAChain) {
  parsed(format("func f() {{ {0} }", llvm::join(Strings(limits::ExpressionHeight + 2, "a"), "+")));
  EXPECT_EQ(errors(), Strings{"1: limit.nesting"});
}

} // namespace
} // namespace glen::syntax
