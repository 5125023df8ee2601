#include "backend/backend.h"
#include "backend/units/partition.h"
#include "link/c_header.h"
#include "pipeline.h"

#include "llvm/Support/Regex.h"

namespace glen::backend {
namespace {

constexpr StringRef BoundsTrap = "@glen_trap_bounds";
constexpr StringRef LoopGuard = "!glen.guard";

class Backend : public Pipeline {
protected:
  /// The text of the exported function `f`, whose arguments LLVM can know nothing about.
  std::string textOf(StringRef source, Output output, bool optimizes = true) {
    Options options{{.optimizes = optimizes, .isLibrary = true}, "x86-64"};
    options.verifies = true;
    lowerAll(source, options);
    auto isShown = [](StringRef name) { return name == "f" || name == "main.f"; };
    return compile(*lowered_, sources_, options, {output, isShown}).parts.front().str().str();
  }

  std::string irOf(StringRef source, bool optimizes = true) {
    std::string text = textOf(source, Output::OptimizedIr, optimizes);
    EXPECT_TRUE(StringRef(text).contains("define "));
    return text;
  }
};

TEST_F(Backend, SmallStructsReachCInRegisters) {
  std::string ir = irOf("inl struct S { a i64; b f64; } exported func f(s S) i64 { s.a }");
  EXPECT_TRUE(llvm::Regex(R"(@f\(i64 [^,]*, double )").match(ir)) << ir;
}

TEST_F(Backend, ArithmeticMayWrap) {
  std::string ir = irOf("exported func f(a int, b int) int { a * b }", /*optimizes=*/false);
  EXPECT_TRUE(StringRef(ir).contains("mul i32")) << ir;
}

TEST_F(Backend, TheHeaderDeclaresWhatIsExported) {
  instantiate("func hidden() { } exported func twice(n i64) i64 { hidden(); 2 * n }");
  std::string header = link::writeHeader(*module_);
  EXPECT_TRUE(StringRef(header).contains("int64_t twice(int64_t")) << header;
  EXPECT_FALSE(StringRef(header).contains("hidden")) << header;
}

class Partitions : public Pipeline {
protected:
  /// `main` calls each of `count` functions once, and each has `statements` statements.
  Partition partitionOf(int count, int statements) {
    std::string source;
    std::string calls;
    for (int index = 0; index < count; ++index) {
      source += format("func f{0}(x int) {{", index);
      for (int statement = 0; statement < statements; ++statement) source += "set x *= x;";
      source += "}";
      calls += format("f{0}(1);", index);
    }
    lowerAll(source + "exported func main() {" + calls + "}", {});
    return {*lowered_, /*optimizes=*/true};
  }

  lower::FunctionId idOf(StringRef symbol) {
    auto ids = lowered_->functions.ids();
    return *llvm::find_if(ids, [&](auto id) { return lowered_->functions[id].symbol == symbol; });
  }
};

TEST_F(Partitions, ASmallProgramIsOnePartOfCodeAndAllMayBeInlined) {
  Partition partition = partitionOf(3, 50);
  EXPECT_EQ(partition.partCount(), 2U);
  EXPECT_FALSE(partition.homeOf(idOf("main.f2")));
}

TEST_F(Partitions, ACallerTakesInOnlySoMuch) {
  Partition partition = partitionOf(200, 50);
  EXPECT_GT(partition.partCount(), 2U);
  EXPECT_FALSE(partition.homeOf(idOf("main.f0")));
  EXPECT_TRUE(partition.homeOf(idOf("main.f199")));
}

TEST_F(Partitions, AnOversizedFunctionIsAlone) {
  Partition partition = partitionOf(1, 10'000);
  PartId home = partition.homeOf(idOf("main.f0"));
  EXPECT_FALSE(partition.isOptimized(home));
  EXPECT_EQ(partition.membersOf(home).size(), 1U);
  EXPECT_TRUE(partition.isOptimized(partition.homeOf(idOf("glen_main"))));
}

class CloneLoops : public Backend {
protected:
  void optimize(StringRef loop) {
    ir_ = irOf(format("exported func f(a Span<int>, from int, n int) int {{ t = 0; {0} t }", loop));
  }
  bool has(StringRef text) const { return StringRef(ir_).contains(text); }

  std::string ir_;
};

TEST_F(CloneLoops, LeavesAProvedLoopAlone) {
  optimize("foreach i in 0..a.len() { set t += a[i]; }");
  EXPECT_FALSE(has(BoundsTrap)) << ir_;
  EXPECT_FALSE(has(LoopGuard)) << ir_;
}

TEST_F(CloneLoops, GivesAVectorizedFastCopyAndACheckedSlowOne) {
  optimize("foreach i in 0..n { set a[from + i] += 1; }");
  EXPECT_TRUE(has(LoopGuard)) << ir_;
  EXPECT_TRUE(has("load <4 x i32>")) << ir_;
  EXPECT_TRUE(has(BoundsTrap)) << ir_;
}

TEST_F(CloneLoops, GuardsACountdown) {
  optimize("i = n; while i > from { set i -= 1; set a[i] += 1; }");
  EXPECT_TRUE(has(LoopGuard)) << ir_;
}

TEST_F(CloneLoops, DoesNotDivideForAWalkAcrossASmallBoard) {
  optimize("x = from; while x >= 0 and x < 8 { set a[x] += 1; set x += n; }");
  EXPECT_FALSE(has(LoopGuard)) << ir_;
}

TEST_F(CloneLoops, GuardsALongWalkInStepsOfAnySize) {
  optimize("x = from; while x >= 0 and x < 100000 { set a[x] += 1; set x += n; }");
  EXPECT_TRUE(has(LoopGuard)) << ir_;
}

TEST_F(CloneLoops, CannotVouchForAnIndexThatIsLoaded) {
  optimize("foreach i in 0..n { set t = a[t]; set a[t] += 1; }");
  EXPECT_FALSE(has(LoopGuard)) << ir_;
  EXPECT_TRUE(has(BoundsTrap)) << ir_;
}

class SplitLongBlocks : public Backend {
protected:
  bool splits(int statementCount) {
    std::string source = "exported func f(n int) int { x = n + 1;";
    for (int step = 0; step < statementCount; ++step) source += "set x = (x >> 3) * x + n;";
    return StringRef(textOf(source + "return x; }", Output::Assembly)).contains(".Ltmp");
  }
};

TEST_F(SplitLongBlocks, LabelsThePartsOfALongBlock) { EXPECT_TRUE(splits(500)); }

TEST_F(SplitLongBlocks, LeavesAShortOneAlone) { EXPECT_FALSE(splits(200)); }

} // namespace
} // namespace glen::backend
