// LLVM vectorizes no sum in a loop that has several ways out. If each is taken at a known count, a
// copy of the loop runs the iterations that take none, and has one exit for their number. The loop
// itself then runs the last, and so leaves by the same exit as before, with the same values. That
// leaves it no need of its back edge.
#include "backend/loops/loop_tools.h"
#include "backend/loops/passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace glen::backend {
namespace {

using llvm::BasicBlock;
using llvm::PHINode;
using llvm::Value;

constexpr size_t LargestLoop = 100;
constexpr unsigned FewestIterations = 16;

bool gainsFromOneExit(llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  if (!loop.isInnermost() || !loop.isLoopSimplifyForm() || isRarelyRun(loop) ||
      sizeOf(loop) > LargestLoop || hasCall(loop))
    return false;
  SmallVector<llvm::Loop::Edge> exits;
  loop.getExitEdges(exits);
  auto isOrdinary = [](llvm::Loop::Edge exit) { return !leadsToTrap(exit.second); };
  auto isBranch = [](llvm::Loop::Edge exit) {
    return llvm::isa<llvm::BranchInst>(exit.first->getTerminator());
  };
  auto isCounter = [&](PHINode& phi) { return asCounter(phi, loop, evolution) != nullptr; };
  if (llvm::count_if(exits, isOrdinary) < 2 || !llvm::all_of(exits, isBranch) ||
      llvm::all_of(loop.getHeader()->phis(), isCounter))
    return false;
  unsigned most = evolution.getSmallConstantMaxTripCount(&loop);
  return (most == 0 || most >= FewestIterations) &&
         canExpandBefore(evolution.getBackedgeTakenCount(&loop), loop, evolution);
}

void removeExits(llvm::Loop& loop) {
  SmallVector<llvm::Loop::Edge> exits;
  loop.getExitEdges(exits);
  for (auto [inside, outside] : exits) {
    llvm::Instruction* branch = inside->getTerminator();
    BasicBlock* onward = branch->getSuccessor(branch->getSuccessor(0) == outside ? 1 : 0);
    outside->removePredecessor(inside, /*KeepOneInputPHIs=*/true);
    branch->eraseFromParent();
    llvm::BranchInst::Create(onward, inside);
  }
}

void mergeExits(llvm::Loop& loop, LoopAnalyses analyses) {
  remarkChange(loop, "has its exits merged into one");
  Value* count =
      expandBefore(analyses.evolution.getBackedgeTakenCount(&loop), loop, analyses.evolution);
  analyses.evolution.forgetTopmostLoop(&loop);
  LoopCopy copy(loop, analyses, ".counted");
  removeExits(*copy.loop);

  BasicBlock* last = loop.getLoopPreheader();
  copy.choice->getTerminator()->eraseFromParent();
  llvm::IRBuilder<> builder(copy.choice);
  count = builder.CreateFreeze(count);
  builder.CreateCondBr(builder.CreateIsNull(count), last, copy.preheader);

  BasicBlock* header = copy.loop->getHeader();
  BasicBlock* latch = copy.loop->getLoopLatch();
  PHINode* done = PHINode::Create(count->getType(), 2, "", header->begin());
  builder.SetInsertPoint(latch->getTerminator());
  builder.SetCurrentDebugLocation(loop.getStartLoc());
  Value* next = builder.CreateNUWAdd(done, llvm::ConstantInt::get(count->getType(), 1));
  builder.CreateCondBr(builder.CreateICmpEQ(next, count), last, header);
  latch->getTerminator()->eraseFromParent();
  done->addIncoming(llvm::ConstantInt::get(count->getType(), 0), copy.preheader);
  done->addIncoming(next, latch);

  for (PHINode& phi : loop.getHeader()->phis()) {
    PHINode* start = PHINode::Create(phi.getType(), 2, "", last->begin());
    start->addIncoming(phi.getIncomingValueForBlock(last), copy.choice);
    start->addIncoming(copy[phi.getIncomingValueForBlock(loop.getLoopLatch())], latch);
    phi.setIncomingValueForBlock(last, start);
  }
  analyses.dominators.recalculate(*header->getParent());
  llvm::breakLoopBackedge(&loop, analyses.dominators, analyses.evolution, analyses.loops, nullptr);
}

} // namespace

llvm::PreservedAnalyses MergeCountedExits::run(llvm::Function& function,
                                               llvm::FunctionAnalysisManager& analyses) {
  LoopAnalyses found = LoopAnalyses::of(function, analyses);
  bool isChanged = false;
  for (llvm::Loop* loop : found.loops.getLoopsInPreorder()) {
    if (!gainsFromOneExit(*loop, found.evolution) || isColdInProfile(*loop, analyses)) continue;
    mergeExits(*loop, found);
    isChanged = true;
  }
  return isChanged ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
}

} // namespace glen::backend
