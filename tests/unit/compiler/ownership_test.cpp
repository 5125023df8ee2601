#include "pipeline.h"

namespace glen {
namespace {

using Ownership = Pipeline;
using ir::Op;

const std::string Ships = "struct Ship { } func sink(ship Ship) { } ";

TEST_F(Ownership, DropsWhatIsLeftAndNotWhatHasMoved) {
  checkOwnership(Ships + "func keeps(ship Ship) { } func passes(ship Ship) { sink(ship); }");
  EXPECT_EQ(countOps(function("keeps"), Op::Drop), 1U);
  EXPECT_EQ(countOps(function("passes"), Op::Drop), 0U);
  EXPECT_EQ(countOps(function("passes"), Op::End), 0U);
}

TEST_F(Ownership, DropsInTheBranchThatKeptTheValue) {
  checkOwnership(Ships + "func f(ship Ship, sinks bool) { if sinks { sink(ship); } }");
  EXPECT_EQ(countOps(function("f"), Op::Drop), 1U);
}

TEST_F(Ownership, DropsOnEveryExit) {
  checkOwnership(Ships + "func f(ship Ship, n int) int { if n < 0 { return 0; } return n; }");
  EXPECT_EQ(countOps(function("f"), Op::Drop), 2U);
}

TEST_F(Ownership, AMovedLocalCanBeUsedOnlyOnceItIsRefilled) {
  checkOwnership(Ships + R"(func twice(a Ship) { sink(a); sink(a); }
                            func refilled(a Ship) { sink(a); set a = Ship(); sink(a); }
                            func looped(a Ship) { foreach i in 0..2 { sink(a); } })");
  EXPECT_EQ(errors(), (Strings{"1: move.used_after_move", "3: move.loop"}));
}

TEST_F(Ownership, AResultHasTheScopeOfItsUnscopedArguments) {
  checkOwnership(R"(func either(a Span<int>, b Span<int>) Span<int> { a }
                    func first(a Span<int>, b scoped Span<int>) Span<int> { a }
                    func bad(a Span<int>) Span<int> { return either(a, stackalloc int[1]); }
                    func good(a Span<int>) Span<int> { return first(a, stackalloc int[1]); })");
  EXPECT_EQ(errors(), Strings{"3: escape.return"});
}

} // namespace
} // namespace glen
