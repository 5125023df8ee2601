#include "backend/units/warm_up.h"

#include "backend/units/part.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Threading.h"

namespace glen::backend {
namespace {

/// A loop that fills an array, which gives most passes something to do.
void addTokenFunction(llvm::Module& module) {
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Function* function = llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getInt32Ty()},
                              false),
      llvm::GlobalValue::ExternalLinkage, "fill", module);
  auto addBlock = [&] { return llvm::BasicBlock::Create(module.getContext(), "", function); };
  llvm::BasicBlock* entry = addBlock();
  llvm::BasicBlock* iteration = addBlock();
  llvm::BasicBlock* done = addBlock();
  builder.SetInsertPoint(entry);
  builder.CreateBr(iteration);
  builder.SetInsertPoint(iteration);
  llvm::PHINode* index = builder.CreatePHI(builder.getInt32Ty(), 2);
  builder.CreateStore(index, builder.CreateGEP(index->getType(), function->getArg(0), index));
  llvm::Value* next = builder.CreateNSWAdd(index, builder.getInt32(1));
  index->addIncoming(builder.getInt32(0), entry);
  index->addIncoming(next, iteration);
  builder.CreateCondBr(builder.CreateICmpSLT(next, function->getArg(1)), iteration, done);
  builder.SetInsertPoint(done);
  builder.CreateRetVoid();
}

void compileToken(const Options& options) {
  auto part = std::make_unique<Part>(options, options.optimizes);
  addTokenFunction(part->module);
  part->optimize();
  part->write({});
  llvm::BuryPointer(std::move(part));
}

} // namespace

WarmUp::WarmUp(const Options& options) : options_(options) {
  if (llvm::hardware_concurrency().compute_thread_count() < 2) return;
  std::promise<std::unique_ptr<Part>> ready;
  firstPart_ = ready.get_future();
  work_ = std::async(std::launch::async, [this, ready = std::move(ready)]() mutable {
    ready.set_value(std::make_unique<Part>(options_, options_.optimizes));
    compileToken(options_);
  });
}

WarmUp::~WarmUp() = default;

std::unique_ptr<Part> WarmUp::takePart(bool optimizes) {
  if (firstPart_.valid() && optimizes == options_.optimizes) return firstPart_.get();
  return std::make_unique<Part>(options_, optimizes);
}

void WarmUp::finish() {
  if (work_.valid()) work_.get();
}

} // namespace glen::backend
