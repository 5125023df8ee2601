#include "lower/layout.h"
#include "pipeline.h"

namespace glen::lower {
namespace {

using Offsets = SmallVector<uint64_t, 4>;

class Layouts : public Pipeline {
protected:
  const Layout& layoutOf(StringRef type, StringRef declarations = "") {
    instantiate(format("{0} func f(x {1}) {{ }", declarations, type));
    return layouts_.emplace(*module_).of(local("f", "x").type);
  }

  std::optional<lower::Layouts> layouts_;
};

TEST_F(Layouts, AnInlineStructIsPaddedAsInC) {
  const Layout& layout = layoutOf("S", "inl struct S { a u8; b f64; c u16; }");
  EXPECT_EQ(layout.offsets.at(0), (Offsets{0, 8, 16}));
  EXPECT_EQ(layout.size, 24U);
  EXPECT_EQ(layout.alignment, 8U);
}

TEST_F(Layouts, APackedStructHasNoPadding) {
  const Layout& layout = layoutOf("S", "inl struct S packed { a u8; b f64; c u16; }");
  EXPECT_EQ(layout.offsets.at(0), (Offsets{0, 1, 9}));
  EXPECT_EQ(layout.size, 11U);
  EXPECT_EQ(layout.alignment, 1U);
}

TEST_F(Layouts, VariantsShareTheSpaceAfterTheTag) {
  const Layout& layout = layoutOf("E", "enum E { Small { a u8; } Large { a i32; b i32; } }");
  EXPECT_EQ(layout.offsets, (std::vector<Offsets>{{4}, {4, 8}}));
  EXPECT_EQ(layout.size, 12U);
}

TEST_F(Layouts, AnOptionalObjectIsOneWord) {
  const Layout& layout = layoutOf("Opt<Ship>", "struct Ship { a i64; b i64; }");
  EXPECT_EQ(layout.tag, Layout::Tag::Null);
  EXPECT_EQ(layout.size, 8U);
}

class WholeProgramFacts : public Pipeline {
protected:
  const Function& lowerFunction(StringRef declarations) {
    lowerAll(
        format("struct Ship {{ hp! int; fuel! int; } {0} exported func main() {{ f(&Ship(1, 2)); }",
               declarations),
        {});
    return *llvm::find_if(lowered_->functions,
                          [](const Function& each) { return each.symbol == "main.f"; });
  }
};

TEST_F(WholeProgramFacts, AFunctionWritesWhatItsCalleesDo) {
  const Function& function =
      lowerFunction("func f(s &Ship) { g(s); } func g(s &Ship) { set s.fuel = 0; }");
  ASSERT_EQ(function.writes.value().size(), 1U);
  EXPECT_EQ(lowered_->aliasClasses[function.writes.value().front()].name, "Ship.1");
  EXPECT_FALSE(function.isRecursive);
}

TEST_F(WholeProgramFacts, AFunctionThatFreesMayWriteAnything) {
  EXPECT_FALSE(
      lowerFunction("func f(s &Ship) { drop([]Ship(s.hp, i => Ship(i, 0))); _ = &&s; }").writes);
}

TEST_F(WholeProgramFacts, RecursionIsSeenThroughOtherFunctions) {
  EXPECT_TRUE(lowerFunction("func f(s &Ship) { if s.hp > 1 { g(s); } } func g(s &Ship) { f(s); }")
                  .isRecursive);
}

} // namespace
} // namespace glen::lower
