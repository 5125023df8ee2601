#include "pipeline.h"

namespace glen {
namespace {

class Sema : public Pipeline {
protected:
  std::string typeOf(StringRef name) { return program_->types.name(local("f", name).type); }
};

TEST_F(Sema, ALiteralTakesItsTypeFromItsContext) {
  checkTypes("func f(byte u8) { alone = 1; beside = 1 + byte; shifted = 1 << byte; }");
  EXPECT_EQ(typeOf("alone"), "int");
  EXPECT_EQ(typeOf("beside"), "u8");
  EXPECT_EQ(typeOf("shifted"), "int");
}

TEST_F(Sema, OverloadsRankByConversionsAndThenByGenerality) {
  checkTypes(R"(func pick(x i64) bool { true }
                func pick<T>(x T) str { "generic" }
                func f() { exact = pick(1i64); unconverted = pick(1); })");
  EXPECT_EQ(typeOf("exact"), "bool");
  EXPECT_EQ(typeOf("unconverted"), "str");
}

TEST_F(Sema, InfersTypeArgumentsThroughALambda) {
  checkTypes(R"(func apply<F, R>(g &F, x int) R where func(&F, int) R { g(x) }
                func f() { result = apply(x => (x, x > 0), 1); })");
  EXPECT_EQ(typeOf("result"), "(int, bool)");
}

TEST_F(Sema, ChecksAGenericBodyAgainstItsBoundsAlone) {
  checkTypes(R"(func bare<T copy>(x T) T { x + x }
                func bounded<T copy>(x T) T where func +(T, T) T { x + x })");
  EXPECT_EQ(errors(), Strings{"1: type.missing_bound"});
  EXPECT_FALSE(function("bare").body);
  EXPECT_TRUE(function("bounded").body);
}

TEST_F(Sema, AnErrorDoesNotCascade) {
  checkTypes(R"(func f() int { x = missing();
                               y = x.field + 1;
                               return y[0]; })");
  EXPECT_EQ(errors(), Strings{"1: name.unknown"});
}

TEST_F(Sema, OnlyDeclaredReferencesAndViewsAreLiveAtACall) {
  checkTypes("struct Ship { } func f<T>(ship &Ship, items Span<int>, other T) { }");
  const std::vector<ir::Parameter>& parameters = function("f").signature.parameters;
  EXPECT_TRUE(parameters.at(0).isLive);
  EXPECT_TRUE(parameters.at(1).isLive);
  EXPECT_FALSE(parameters.at(2).isLive);
}

} // namespace
} // namespace glen
