#include "pipeline.h"

namespace glen::mono {
namespace {

class Instantiation : public Pipeline {
protected:
  Strings symbolsFrom(StringRef prefix) const {
    Strings symbols;
    for (const Instance& candidate : module_->functions)
      if (candidate.symbol.starts_with(prefix)) symbols.push_back(candidate.symbol);
    llvm::sort(symbols);
    return symbols;
  }
};

TEST_F(Instantiation, MakesOneCopyForEachTypeThatIsReached) {
  instantiate(R"(func same<T>(x T) T { x }
                 func unreached() { same(1.5); }
                 exported func main() { same(1); same(2); same(true); })");
  EXPECT_EQ(symbolsFrom("main.same"), (Strings{"main.same<bool>", "main.same<i32>"}));
}

TEST_F(Instantiation, MakesNoCopyForARegion) {
  instantiate(R"(struct Ship { }
                 func same<T>(x T) T { x }
                 pure func frozen(ship &Ship) { same(ship); }
                 exported func main() { ship = Ship(); same(&ship); frozen(&ship); })");
  EXPECT_EQ(symbolsFrom("main.same"), Strings{"main.same<&Ship>"});
}

TEST_F(Instantiation, StopsATypeThatKeepsGrowing) {
  instantiate(R"(func grow<T>(x T) { grow((x, 1)); }
                 exported func main() { grow(1); })");
  EXPECT_EQ(errors(), Strings{"1: limit.instantiation"});
}

using Offsets = SmallVector<uint64_t, 4>;

class Layouts : public Pipeline {
protected:
  const Layout& layoutOf(StringRef type, StringRef declarations = "") {
    instantiate(format("{0} func f(x {1}) {{ }", declarations, type));
    return module_->layouts.of(local("f", "x").type);
  }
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

} // namespace
} // namespace glen::mono
