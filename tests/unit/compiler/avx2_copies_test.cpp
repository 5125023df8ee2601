#include "backend/loops/passes.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/SourceMgr.h"

#include <gtest/gtest.h>

namespace glen::backend {
namespace {

/// The first iteration reads what was stored before the loop, and each then starts the slot anew.
constexpr StringRef LoopThatRenewsSlot = R"(
  define void @f(ptr %items, i64 %count) {
  entry:
    %slot = alloca i32
    call void @llvm.lifetime.start.p0(ptr %slot)
    store i32 7, ptr %slot
    br label %loop
  loop:
    %index = phi i64 [0, %entry], [%next, %loop]
    %held = load i32, ptr %slot
    call void @llvm.lifetime.end.p0(ptr %slot)
    %item = getelementptr inbounds i32, ptr %items, i64 %index
    store i32 %held, ptr %item
    call void @llvm.lifetime.start.p0(ptr %slot)
    store i32 1, ptr %slot
    %next = add nuw i64 %index, 1
    %hasMore = icmp ult i64 %next, %count
    br i1 %hasMore, label %loop, label %exit
  exit:
    ret void
  })";

void copyLoops(llvm::Module& module) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder;
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  CopyLoopsForAvx2::run(module, modules);
}

TEST(Avx2Copies, DoNotStartTheLifeOfASlotAgainBeforeTheLoop) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> module =
      llvm::parseAssemblyString(LoopThatRenewsSlot, error, context);
  ASSERT_TRUE(module) << error.getMessage().str();
  copyLoops(*module);
  EXPECT_TRUE(module->getFunction("f.avx2"));
  EXPECT_TRUE(llvm::none_of(llvm::instructions(module->getFunction("f")),
                            std::mem_fn(&llvm::Instruction::isLifetimeStartOrEnd)));
}

} // namespace
} // namespace glen::backend
