#include "opt/optimize.h"
#include "pipeline.h"

namespace glen {
namespace {

/// Each test gives a function `f` of a `Probe`, whose `target` may be stale.
class Optimizer : public Pipeline {
protected:
  /// How many of an operation `f` has once it is optimized. Some must have been there before.
  size_t left(ir::Op op, const std::string& source) {
    instantiate(source + R"(
      struct Ship { hp! int; name! str; }
      struct Rock { }
      struct Probe { target &Ship; spare! Ship; rock! Rock; }
      func repair(probe &Probe) { set probe.spare = Ship(1, "new"); }
      func mine(probe &Probe) { set probe.rock = Rock(); }
      exported func main() {
        ship = Ship(1, "a");
        _ = &&ship; // This keeps every ship in a cell with a generation.
        f(Probe(&ship, Ship(2, "b"), Rock()));
      })");
    EXPECT_GT(countOps(instance("main.f"), op), 0U);
    opt::optimize(*module_);
    return countOps(instance("main.f"), op);
  }

  size_t checksLeft(const std::string& source) { return left(ir::Op::CheckLive, source); }
};

TEST_F(Optimizer, AnOwnedPathNeedsNoCheck) {
  EXPECT_EQ(checksLeft("func f(p &Probe) int { p.spare.hp }"), 0U);
}

TEST_F(Optimizer, AStoredReferenceIsCheckedOnce) {
  EXPECT_EQ(checksLeft("func f(p &Probe) int { s = p.target; s.hp + s.hp }"), 1U);
}

TEST_F(Optimizer, ACallThatMayFreeTheTypeBringsTheCheckBack) {
  EXPECT_EQ(checksLeft("func f(p &Probe) int { s = p.target; a = s.hp; repair(p); a + s.hp }"), 2U);
}

TEST_F(Optimizer, ACallThatFreesAnotherTypeDoesNot) {
  EXPECT_EQ(checksLeft("func f(p &Probe) int { s = p.target; a = s.hp; mine(p); a + s.hp }"), 1U);
}

TEST_F(Optimizer, FrozenDataOutlivesAnyCall) {
  EXPECT_EQ(checksLeft(R"(func scrap() { Ship(0, "old"); }
                          pure func f(p &Probe) int { s = p.target; a = s.hp; scrap(); a + s.hp })"),
            1U);
}

TEST_F(Optimizer, AStringThatIsOnlyLookedAtIsNotCounted) {
  EXPECT_EQ(left(ir::Op::Retain, "func f(p &Probe) int { p.spare.name.len() }"), 0U);
}

TEST_F(Optimizer, AStringWhoseOriginalMayGoIsCounted) {
  EXPECT_EQ(left(ir::Op::Retain, R"(func after(p &Probe, name str) int { repair(p); name.len() }
                                    func f(p &Probe) int { after(p, p.spare.name) })"),
            1U);
}

} // namespace
} // namespace glen
