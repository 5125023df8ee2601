#include "codegen/codegen.h"
#include "opt/optimize.h"
#include "pipeline.h"

#include "llvm/Support/Regex.h"

namespace glen::codegen {
namespace {

constexpr StringRef BoundsTrap = "@glen_trap_bounds";
constexpr StringRef LoopGuard = "!glen.guard";

class Codegen : public Pipeline {
protected:
  /// The LLVM IR of the exported function `f`, whose arguments LLVM can know nothing about.
  std::string irOf(StringRef source, bool optimizes = true) {
    instantiate(source);
    if (optimizes) opt::optimize(*module_);
    Backend backend(*module_, sources_,
                    {.optimizes = optimizes, .cpu = "x86-64", .isLibrary = true, .verifies = true});
    backend.emitIr();
    backend.optimize();
    std::string text;
    llvm::raw_string_ostream out(text);
    backend.printIr([](StringRef name) { return name == "f" || name == "main.f"; }, out);
    EXPECT_TRUE(StringRef(text).contains("define "));
    return text;
  }
};

TEST_F(Codegen, SmallStructsReachCInRegisters) {
  std::string ir = irOf("inl struct S { a i64; b f64; } exported func f(s S) i64 { s.a }");
  EXPECT_TRUE(llvm::Regex(R"(@f\(i64 [^,]*, double )").match(ir)) << ir;
}

TEST_F(Codegen, ArithmeticMayWrap) {
  std::string ir = irOf("exported func f(a int, b int) int { a * b }", /*optimizes=*/false);
  EXPECT_TRUE(StringRef(ir).contains("mul i32")) << ir;
}

TEST_F(Codegen, TheHeaderDeclaresWhatIsExported) {
  instantiate("func hidden() { } exported func twice(n i64) i64 { hidden(); 2 * n }");
  std::string header = writeHeader(*module_);
  EXPECT_TRUE(StringRef(header).contains("int64_t twice(int64_t")) << header;
  EXPECT_FALSE(StringRef(header).contains("hidden")) << header;
}

class CloneLoops : public Codegen {
protected:
  void compile(StringRef loop) {
    ir_ = irOf(format("exported func f(a Span<int>, from int, n int) int {{ t = 0; {0} t }", loop));
  }
  bool has(StringRef text) const { return StringRef(ir_).contains(text); }

  std::string ir_;
};

TEST_F(CloneLoops, LeavesAProvedLoopAlone) {
  compile("foreach i in 0..a.len() { set t += a[i]; }");
  EXPECT_FALSE(has(BoundsTrap)) << ir_;
  EXPECT_FALSE(has(LoopGuard)) << ir_;
}

TEST_F(CloneLoops, GivesAVectorizedFastCopyAndACheckedSlowOne) {
  compile("foreach i in 0..n { set a[from + i] += 1; }");
  EXPECT_TRUE(has(LoopGuard)) << ir_;
  EXPECT_TRUE(has("load <4 x i32>")) << ir_;
  EXPECT_TRUE(has(BoundsTrap)) << ir_;
}

TEST_F(CloneLoops, GuardsACountdown) {
  compile("i = n; while i > from { set i -= 1; set a[i] += 1; }");
  EXPECT_TRUE(has(LoopGuard)) << ir_;
}

TEST_F(CloneLoops, CannotVouchForAnIndexThatIsLoaded) {
  compile("foreach i in 0..n { set t = a[t]; set a[t] += 1; }");
  EXPECT_FALSE(has(LoopGuard)) << ir_;
  EXPECT_TRUE(has(BoundsTrap)) << ir_;
}

} // namespace
} // namespace glen::codegen
