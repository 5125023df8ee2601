// A cell on the stack keeps its header. Its generation is 0 while it lives, which is what the upper
// bits of its address say, and 1 once it is freed, so every check works as it does on the heap.
#include "backend/passes/stack_cells.h"

#include "backend/attributes.h"
#include "runtime/abi.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace glen::backend {
namespace {

using namespace llvm::PatternMatch;
using llvm::CallInst;

/// In bytes, over all of one function's cells that may have to stay in its frame.
constexpr uint64_t FrameBudget = 2048;
constexpr uint64_t RecursiveFrameBudget = 64;
/// An object of this size that is not lent ends up in registers.
constexpr uint64_t LargestFreeObject = 64;
/// Each pass reaches the objects that those of the last one owned.
constexpr unsigned MostPasses = 3;
constexpr size_t MostFollowedValues = 2000;
/// LLVM's code generator goes over the whole function again for each free that is inlined in it.
constexpr size_t MostInlinedHeapCalls = 300;

bool makesArray(const CallInst& call) { return call.hasFnAttr(AllocatesArrayAttribute); }

bool frees(const CallInst& call) {
  return call.hasFnAttr(ReturnsCellAttribute) || call.hasFnAttr(FreesAttribute);
}

/// The size of the cell that a call gives, or 0 unless that is known and small.
uint64_t smallCellOf(const CallInst& call) {
  if (call.hasFnAttr(TakesCellAttribute))
    return call.getCalledFunction()->getFnAttributeAsParsedInteger(TakesCellAttribute);
  uint64_t capacity = 0;
  uint64_t elementSize = 0;
  if (!makesArray(call) || !match(call.getArgOperand(0), m_ConstantInt(capacity)) ||
      !match(call.getArgOperand(1), m_ConstantInt(elementSize)))
    return 0;
  uint64_t size = sizeof(abi::ArrayHeader) + (capacity * elementSize);
  return size <= abi::LargestInlineCell ? size : 0;
}

SmallVector<CallInst*> callsIn(llvm::Function& function, bool (*isWanted)(const CallInst&)) {
  SmallVector<CallInst*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* call = llvm::dyn_cast<CallInst>(&instruction); call && isWanted(*call))
      found.push_back(call);
  return found;
}

bool isGenerationOf(const llvm::Value* value, const llvm::Value* address) {
  return match(value, m_LShr(m_Specific(address), m_SpecificInt(abi::GenerationShift)));
}

/// Follows the pointers to one cell, through its own function and those that it is lent to.
class CellUses {
public:
  explicit CellUses(CallInst& cell) { add(&cell, /*isInCallee=*/false); }

  /// Whether none is kept anywhere, and all the frees are known. No phi in the cell's own function
  /// may take one, so no iteration of a loop can see the cell of the iteration before.
  bool staysLocal() {
    while (!pending_.empty()) {
      auto [pointer, isInCallee] = pending_.pop_back_val();
      for (llvm::Use& use : pointer->uses())
        if (seen_.size() > MostFollowedValues || !follow(use, isInCallee)) return false;
    }
    return true;
  }

  SmallVector<CallInst*, 2> ownFrees;
  /// Each hides a free until it is inlined.
  SmallVector<CallInst*, 2> ownDrops;
  bool isLent = false;

private:
  void add(llvm::Value* pointer, bool isInCallee) {
    if (seen_.insert({pointer, isInCallee ? 1 : 0}).second)
      pending_.emplace_back(pointer, isInCallee);
  }

  bool follow(llvm::Use& use, bool isInCallee) {
    llvm::User* user = use.getUser();
    if (llvm::isa<llvm::LoadInst, llvm::ICmpInst>(user)) return true;
    if (llvm::isa<llvm::StoreInst>(user))
      return use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex();
    if (llvm::isa<llvm::PtrToIntInst>(user)) return readsOnlyTags(*user);
    bool passesOn = llvm::isa<llvm::GetElementPtrInst>(user) ||
                    match(user, m_Intrinsic<llvm::Intrinsic::ptrmask>()) ||
                    (isInCallee && llvm::isa<llvm::PHINode, llvm::SelectInst>(user));
    if (passesOn) add(user, isInCallee);
    auto* call = llvm::dyn_cast<CallInst>(user);
    return passesOn || (call && call->isArgOperand(&use) && lend(*call, use, isInCallee));
  }

  /// A check reads a reference's generation, and the bit that marks an array's guard.
  static bool readsOnlyTags(const llvm::Value& address) {
    return llvm::all_of(address.users(), [&](const llvm::User* user) {
      return isGenerationOf(user, &address) || user->getType()->isIntegerTy(1) ||
             match(user, m_And(m_Value(), m_One()));
    });
  }

  bool lend(CallInst& call, llvm::Use& argument, bool isInCallee) {
    if (frees(call) || call.hasFnAttr(DropsAttribute)) {
      (frees(call) ? ownFrees : ownDrops).push_back(&call);
      return !isInCallee;
    }
    isLent |= !llvm::isa<llvm::MemIntrinsic>(call);
    llvm::Function* callee = call.getCalledFunction();
    // The body of a unit may be in another part, so it is never looked at.
    if (!callee || !callee->hasLocalLinkage())
      return call.getParamAttr(argument.getOperandNo(), BorrowedAttribute).isValid() ||
             (call.doesNotCapture(argument.getOperandNo()) &&
              call.hasFnAttr(llvm::Attribute::NoFree));
    add(callee->getArg(argument.getOperandNo()), /*isInCallee=*/true);
    return true;
  }

  SmallVector<std::pair<llvm::Value*, bool>> pending_;
  DenseSet<std::pair<llvm::Value*, unsigned>> seen_;
};

void replace(llvm::User& old, llvm::Value& value) {
  old.replaceAllUsesWith(&value);
  llvm::cast<llvm::Instruction>(old).eraseFromParent();
}

/// A reference to a cell on the stack is just its address, which LLVM cannot know.
void stripGenerations(llvm::AllocaInst& slot) {
  auto withGeneration =
      m_PtrAdd(m_Specific(&slot), m_Shl(m_Value(), m_SpecificInt(abi::GenerationShift)));
  for (llvm::User* user : llvm::to_vector(slot.users()))
    if (match(user, withGeneration)) replace(*user, slot);
  for (llvm::User* user : llvm::to_vector(slot.users())) {
    if (match(user, m_Intrinsic<llvm::Intrinsic::ptrmask>())) {
      replace(*user, slot);
    } else if (llvm::isa<llvm::PtrToIntInst>(user) && llvm::all_of(user->users(), [&](auto* next) {
                 return isGenerationOf(next, user);
               })) {
      replace(*user, *llvm::Constant::getNullValue(user->getType()));
    }
  }
}

void moveToStack(CallInst& cell, uint64_t size, ArrayRef<CallInst*> frees) {
  llvm::BasicBlock& entry = cell.getFunction()->getEntryBlock();
  llvm::IRBuilder<> builder(&entry, entry.begin());
  llvm::AllocaInst* slot = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), size));
  slot->setAlignment(llvm::Align(sizeof(abi::ArrayHeader)));
  auto store = [&](size_t offset, llvm::Value* value) {
    builder.CreateStore(value, builder.CreateInBoundsPtrAdd(slot, builder.getInt64(offset)));
  };
  builder.SetInsertPoint(&cell);
  store(offsetof(abi::Header, generation), builder.getInt16(0));
  if (makesArray(cell)) {
    store(offsetof(abi::Header, sizeClass), builder.getInt16(0));
    store(offsetof(abi::Header, typeIdOrLength), builder.getInt32(0));
    store(offsetof(abi::ArrayHeader, capacity), cell.getArgOperand(0));
    store(offsetof(abi::ArrayHeader, elementSizeOrCount), cell.getArgOperand(1));
  }
  for (CallInst* free : frees) {
    builder.SetInsertPoint(free);
    store(offsetof(abi::Header, generation), builder.getInt16(1));
    free->eraseFromParent();
  }
  replace(cell, *slot);
  stripGenerations(*slot);
}

bool makesSmallCell(const CallInst& call) { return smallCellOf(call) != 0; }

void inlineAll(ArrayRef<CallInst*> calls) {
  // From the end, each call splits off only the few instructions that follow it.
  for (CallInst* call : llvm::reverse(calls)) {
    llvm::InlineFunctionInfo unused;
    llvm::InlineFunction(*call, unused);
  }
}

/// Says whether anything changed.
bool tryToMove(CallInst& cell, uint64_t& budget) {
  CellUses uses(cell);
  if (!uses.staysLocal()) return false;
  uint64_t size = smallCellOf(cell);
  uint64_t cost = uses.isLent || makesArray(cell) || size > LargestFreeObject ? size : 0;
  if (cost > budget) return false;
  if (uses.ownDrops.empty()) {
    budget -= cost;
    moveToStack(cell, size, uses.ownFrees);
  } else {
    inlineAll(uses.ownDrops);
    tryToMove(cell, budget);
  }
  return true;
}

void moveLocalCells(llvm::Function& function, uint64_t budget, llvm::FunctionPassManager& expose,
                    llvm::FunctionAnalysisManager& analyses) {
  for (unsigned pass = 0; pass < MostPasses; ++pass) {
    if (callsIn(function, makesSmallCell).empty()) return;
    expose.run(function, analyses);
    bool isChanged = false;
    for (CallInst* cell : callsIn(function, makesSmallCell)) isChanged |= tryToMove(*cell, budget);
    if (!isChanged) return;
    analyses.invalidate(function, llvm::PreservedAnalyses::none());
  }
}

bool usesFreeList(const CallInst& call) {
  return call.hasFnAttr(TakesCellAttribute) || call.hasFnAttr(ReturnsCellAttribute);
}

} // namespace

llvm::PreservedAnalyses StackCells::run(llvm::Module& module,
                                        llvm::ModuleAnalysisManager& analyses) {
  auto& ofFunctions = analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module);
  auto optimized = llvm::make_filter_range(module, std::not_fn(&llvm::Function::hasOptNone));
  for (llvm::Function& function : optimized)
    moveLocalCells(function,
                   function.hasFnAttribute(RecursiveAttribute) ? RecursiveFrameBudget : FrameBudget,
                   expose, ofFunctions.getManager());
  for (llvm::Function& function : optimized) {
    SmallVector<CallInst*> left = callsIn(function, usesFreeList);
    if (left.size() <= MostInlinedHeapCalls) inlineAll(left);
  }
  return llvm::PreservedAnalyses::none();
}

} // namespace glen::backend
