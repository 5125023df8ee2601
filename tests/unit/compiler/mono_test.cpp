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

} // namespace
} // namespace glen::mono
