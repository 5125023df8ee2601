#include "pipeline.h"
#include "regions/solver.h"

namespace glen::regions {
namespace {

using ir::Permission;

class RegionSolver : public testing::Test {
protected:
  Region named(StringRef name, Permission permission) {
    return solver_.addNamed({.name = intern(name), .permission = permission});
  }
  void write(Region region) { solver_.demandWrite(region, {Write::Kind::Store, here_}); }
  Strings errors() const { return listErrors(diagnostics_, sources_); }

  Sources sources_;
  Location here_ = sources_[sources_.add("a.glen", "x")].start;
  Diagnostics diagnostics_;
  Solver solver_{diagnostics_};
};

TEST_F(RegionSolver, AVariableJoinsOneNamedRegion) {
  Region variable = solver_.fresh();
  solver_.unify(variable, named("a", Permission::Immutable), here_);
  EXPECT_TRUE(solver_.isFrozen(variable));
  EXPECT_EQ(errors(), Strings{});
  solver_.unify(variable, named("b", Permission::Immutable), here_);
  EXPECT_EQ(errors(), Strings{"1: region.mixed"});
}

TEST_F(RegionSolver, RemembersAWriteUntilTheRegionIsKnown) {
  Region variable = solver_.fresh();
  write(variable);
  EXPECT_EQ(errors(), Strings{});
  solver_.unify(variable, named("a", Permission::ReadOnly), here_);
  EXPECT_EQ(errors(), Strings{"1: region.frozen"});
}

TEST_F(RegionSolver, ABlockFreezesWhatIsOutsideItUntilItCloses) {
  Region outer = solver_.fresh();
  solver_.openBlock(here_, "a pure block");
  Region inner = solver_.fresh();
  EXPECT_TRUE(solver_.isFrozen(outer));
  EXPECT_FALSE(solver_.isFrozen(inner));
  EXPECT_FALSE(solver_.mayOverlap(outer, inner));
  solver_.closeBlock();
  EXPECT_FALSE(solver_.isFrozen(outer));
  EXPECT_TRUE(solver_.mayOverlap(outer, inner));
}

TEST_F(RegionSolver, WhatSeveralRegionsFlowIntoIsAny) {
  Region source = named("a", Permission::Immutable);
  Region single = solver_.fresh();
  Region joined = solver_.fresh();
  solver_.addFlow(source, single, here_);
  solver_.addFlow(source, joined, here_);
  solver_.addFlow(named("b", Permission::Immutable), joined, here_);
  solver_.solveFlows();
  EXPECT_EQ(solver_.find(single), solver_.find(source));
  EXPECT_EQ(solver_.find(joined), solver_.any());
  EXPECT_FALSE(solver_.isFrozen(joined));
}

using RegionChecker = Pipeline;

const std::string Ships = "struct Ship { hp! int; } ";

TEST_F(RegionChecker, PureCodeWritesOnlyItsOwnData) {
  checkRegions(Ships + R"(func hit(ship &Ship) { set ship.hp -= 1; }
                          pure func own() { ship = Ship(1); hit(&ship); }
                          pure func given(ship &Ship) { hit(ship); })");
  EXPECT_EQ(errors(), Strings{"3: region.frozen"});
}

TEST_F(RegionChecker, ErasureKeepsOnlyWhatIsFrozen) {
  checkRegions(Ships + "func f<a' imm, b'>(still &a'Ship, seen &b'Ship, own &Ship) { }");
  ASSERT_EQ(function("f").generics->regions.size(), 2U);
  stages_->runThrough(tools::Stage::Erase);
  EXPECT_TRUE(function("f").generics->regions.empty());
  EXPECT_TRUE(function("f").signature.parameters.at(0).type.regions.empty());
  EXPECT_EQ(local("f", "still").frozenAtDepth, 0);
  EXPECT_EQ(local("f", "seen").frozenAtDepth, ir::Local::NeverFrozen);
  EXPECT_EQ(local("f", "own").frozenAtDepth, ir::Local::NeverFrozen);
}

TEST_F(RegionChecker, AnIsolateOutlastsErasure) {
  checkRegions(Ships + "func f() { ship = 'Ship(1); }");
  stages_->runThrough(tools::Stage::Erase);
  EXPECT_EQ(countOps(function("f"), ir::Op::Isolate), 1U);
  EXPECT_EQ(program_->types.name(local("f", "ship").type), "'Ship");
}

} // namespace
} // namespace glen::regions
