#include "backend/profile/passes.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Transforms/Instrumentation/PGOInstrumentation.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace glen::backend {
namespace {

using llvm::GlobalValue;

/// LLVM puts the linkage into a function's name in the profile, and ours follows from the sizes of
/// other functions. So the pass sees every function as external.
template <typename Pass>
void runWithPlainNames(Pass pass, llvm::Module& module, llvm::ModuleAnalysisManager& analyses) {
  SmallVector<std::pair<llvm::Function*, GlobalValue::LinkageTypes>> linkages;
  for (llvm::Function& function : module) {
    linkages.emplace_back(&function, function.getLinkage());
    function.setLinkage(GlobalValue::ExternalLinkage);
  }
  pass.run(module, analyses);
  for (auto [function, linkage] : linkages) function->setLinkage(linkage);
}

/// Gives each increment with the position of its counter in the part.
SmallVector<std::pair<llvm::InstrProfIncrementInst*, uint64_t>>
layOutCounters(llvm::Module& module, PartCounts& layout, uint64_t& total) {
  SmallVector<std::pair<llvm::InstrProfIncrementInst*, uint64_t>> increments;
  for (llvm::Function& function : module) {
    uint64_t first = total;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* increment = llvm::dyn_cast<llvm::InstrProfIncrementInst>(&instruction);
      if (!increment) continue;
      increments.emplace_back(increment, first + increment->getIndex()->getZExtValue());
      if (total > first) continue;
      total += increment->getNumCounters()->getZExtValue();
      layout.push_back({function.getName().str(), increment->getHash()->getZExtValue(),
                        std::vector<uint64_t>(total - first)});
    }
  }
  return increments;
}

/// Constructors run in the order of the parts, and each maps the next stretch of the file.
void mapAtStart(llvm::GlobalVariable& counters, uint64_t bytes, StringRef file) {
  llvm::Module& module = *counters.getParent();
  llvm::IRBuilder<> builder(module.getContext());
  auto* constructor = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                                             GlobalValue::InternalLinkage, "map.counters", module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", constructor));
  builder.CreateCall(module.getOrInsertFunction("glen_map_counters", builder.getVoidTy(),
                                                builder.getPtrTy(), builder.getPtrTy(),
                                                builder.getInt64Ty()),
                     {builder.CreateGlobalString(file), &counters, builder.getInt64(bytes)});
  builder.CreateRetVoid();
  llvm::appendToGlobalCtors(module, constructor, /*Priority=*/0);
}

} // namespace

llvm::PreservedAnalyses CountEdges::run(llvm::Module& module,
                                        llvm::ModuleAnalysisManager& analyses) const {
  runWithPlainNames(llvm::PGOInstrumentationGen(), module, analyses);
  uint64_t count = 0;
  auto increments = layOutCounters(module, *layout, count);
  if (count == 0) return llvm::PreservedAnalyses::none();

  llvm::IRBuilder<> builder(module.getContext());
  uint64_t bytes = llvm::alignTo(count * sizeof(uint64_t), CounterPageBytes);
  llvm::Type* type = llvm::ArrayType::get(builder.getInt8Ty(), bytes);
  auto* counters =
      new llvm::GlobalVariable(module, type, /*isConstant=*/false, GlobalValue::InternalLinkage,
                               llvm::Constant::getNullValue(type), "counters");
  counters->setAlignment(llvm::Align(CounterPageBytes));
  mapAtStart(*counters, bytes, counting->file);

  // No function's attributes tell of its counters, so they are volatile, and never in a register.
  for (auto [increment, position] : increments) {
    builder.SetInsertPoint(increment);
    llvm::Value* counter = builder.CreateConstGEP1_64(builder.getInt64Ty(), counters, position);
    if (counting->isAtomic) {
      builder.CreateAtomicRMW(llvm::AtomicRMWInst::Add, counter, increment->getStep(), {},
                              llvm::AtomicOrdering::Monotonic);
    } else {
      llvm::Value* before = builder.CreateLoad(builder.getInt64Ty(), counter, /*isVolatile=*/true);
      builder.CreateStore(builder.CreateAdd(before, increment->getStep()), counter,
                          /*isVolatile=*/true);
    }
    increment->eraseFromParent();
  }
  return llvm::PreservedAnalyses::none();
}

llvm::PreservedAnalyses ApplyProfile::run(llvm::Module& module,
                                          llvm::ModuleAnalysisManager& analyses) const {
  constexpr const char* Path = "/profile";
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  files->addFile(Path, 0, llvm::MemoryBuffer::getMemBuffer(indexedProfile));
  runWithPlainNames(llvm::PGOInstrumentationUse(Path, "", /*IsCS=*/false, files), module, analyses);
  return llvm::PreservedAnalyses::none();
}

} // namespace glen::backend
