#include "ir/verify.h"
#include "pipeline.h"

namespace glen::ir {
namespace {

TEST(Types, AreInterned) {
  Types types;
  TypeId pair = types.make(TypeKind::Tuple, {IntType, StrType});
  EXPECT_EQ(types.make(TypeKind::Tuple, {IntType, StrType}), pair);
  EXPECT_NE(types.make(TypeKind::Tuple, {StrType, IntType}), pair);
  EXPECT_EQ(types.name(pair), "(int, str)");
  EXPECT_EQ(types.name(pair, Spelling::Sized), "(i32, str)");
}

TEST(Types, ABorrowOfWhatCanBeCopiedIsTheTypeItself) {
  Types types;
  TypeId parameter = types.addParameter({.name = intern("T")});
  TypeId borrowed = types.borrow(parameter);
  EXPECT_EQ(types.name(types.substitute(borrowed, {parameter, IntType})), "int");
  TypeId array = types.make(TypeKind::Array, IntType);
  EXPECT_EQ(types.name(types.substitute(borrowed, {parameter, array})), "&[]int");
}

TEST(Types, ATupleHasTheTraitsOfItsParts) {
  Types types;
  auto beside = [&](TypeId part) {
    return types.traits(types.make(TypeKind::Tuple, {IntType, part}));
  };
  EXPECT_TRUE(beside(FloatType).isPlain);
  EXPECT_FALSE(beside(FloatType).needsDrop());
  EXPECT_TRUE(beside(StrType).isCopyable);
  EXPECT_TRUE(beside(StrType).needsDrop());
  EXPECT_FALSE(beside(types.make(TypeKind::Array, IntType)).isCopyable);
  EXPECT_TRUE(beside(types.make(TypeKind::Span, IntType)).isView);
}

TEST(Types, DeductionKeepsTheFirstBinding) {
  Types types;
  TypeId parameter = types.addParameter({.name = intern("T")});
  TypeId binding;
  types.deduce(types.make(TypeKind::Tuple, {parameter, parameter}),
               types.make(TypeKind::Tuple, {ByteType, StrType}), parameter, binding);
  EXPECT_EQ(binding, ByteType);
}

/// Each test damages a body that is sound.
class Verifier : public Pipeline {
protected:
  void SetUp() override {
    checkOwnership("func answer() int { 42 }");
    ASSERT_EQ(fault(), "");
  }

  std::vector<Instruction>& entry() {
    return function("answer").body->blocks[BlockId(0)].instructions;
  }

  /// Without the position that it starts with.
  std::string fault() {
    std::string text = verify(program_->types, function("answer"), [](const Callee&) {
                         return Signature();
                       }).value_or("");
    return StringRef(text).rsplit(": ").second.str();
  }
};

TEST_F(Verifier, FindsABlockWithoutATerminator) {
  entry().pop_back();
  EXPECT_EQ(fault(), "a terminator must end its block");
}

TEST_F(Verifier, FindsAUseWithoutADefinition) {
  entry().erase(entry().begin(), entry().end() - 1);
  EXPECT_EQ(fault(), "a local has no value yet");
}

TEST_F(Verifier, FindsASecondAssignment) {
  entry().insert(entry().begin(), Instruction(entry().front()));
  EXPECT_EQ(fault(), "a temporary is assigned twice");
}

TEST_F(Verifier, FindsAResultOfTheWrongType) {
  function("answer").signature.result.id = BoolType;
  EXPECT_EQ(fault(), "the value is not of the result type");
}

} // namespace
} // namespace glen::ir
