#include "backend/loops/lane_plan.h"

#include "backend/alias_tags.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"

namespace glen::backend {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::SCEV;
using llvm::Value;

namespace {

/// A lane may belong to an iteration that a trap will forestall. The checks of safe code stop it
/// before a bad load, but nothing does before one through a raw pointer.
bool isSafeLoad(const llvm::LoadInst& load) {
  return load.isSimple() && (isTypedTag(load.getMetadata(llvm::LLVMContext::MD_tbaa)) ||
                             llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(
                                 llvm::getUnderlyingObject(load.getPointerOperand())));
}

bool canRunInLanes(const Instruction& instruction) {
  constexpr unsigned WidestLane = 64;
  auto isScalar = [](const Value* value) {
    llvm::Type* type = value->getType();
    return (type->isIntOrPtrTy() || type->isFloatingPointTy()) &&
           type->getScalarSizeInBits() <= WidestLane;
  };
  if (!isScalar(&instruction) || !llvm::all_of(instruction.operand_values(), isScalar))
    return false;
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) return isSafeLoad(*load);
  return llvm::isa<llvm::PHINode>(instruction) || instruction.isIntDivRem() ||
         (llvm::isSafeToSpeculativelyExecute(&instruction) && !instruction.mayReadFromMemory());
}

/// Whether the processor has the operation for vectors, and an idle lane can run it harmlessly.
bool hasVectorForm(const Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
    return llvm::isTriviallyVectorizable(call->getIntrinsicID());
  if (instruction.isIntDivRem()) return llvm::isSafeToSpeculativelyExecute(&instruction);
  return !llvm::isa<llvm::GetElementPtrInst>(instruction) &&
         instruction.getOpcode() != Instruction::FRem;
}

/// Whether what SCEV makes of an instruction holds in an idle lane too. It trusts the flags of an
/// `or`, and of a difference that is extended, and those hold only behind the tests before them.
bool isLinear(const Instruction& instruction) {
  if (llvm::isa<llvm::SExtInst>(instruction))
    return !llvm::isa<llvm::SubOperator>(instruction.getOperand(0));
  return llvm::is_contained(
             {Instruction::Add, Instruction::Sub, Instruction::Mul, Instruction::Shl},
             instruction.getOpcode()) ||
         llvm::isa<llvm::CastInst, llvm::GetElementPtrInst>(instruction);
}

/// Whether a branch depends on a counter of `loop`, other than through memory or an inner loop.
bool testsCounter(Instruction& branch, llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  llvm::SmallSetVector<Instruction*, 16> sources;
  sources.insert(&branch);
  for (size_t next = 0; next < sources.size();) {
    Instruction* source = sources[next++];
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(source)) {
      if (phi->getParent() == loop.getHeader() && asCounter(*phi, loop, evolution)) return true;
    } else if (!llvm::isa<llvm::LoadInst>(source)) {
      for (Value* operand : source->operand_values())
        if (auto* earlier = llvm::dyn_cast<Instruction>(operand); earlier && loop.contains(earlier))
          sources.insert(earlier);
    }
  }
  return false;
}

} // namespace

std::optional<LanePlan> LanePlan::make(LaneRegion region, LoopAnalyses analyses) {
  LanePlan plan(std::move(region), analyses);
  if (!plan.findNeeded()) return std::nullopt;
  plan.findTwins();
  plan.findVarying();
  if (plan.mayRelyOnLaterTest()) return std::nullopt;
  plan.findStrides();
  plan.findScalars();
  return plan;
}

bool LanePlan::isConsecutive(llvm::LoadInst& load) const {
  const llvm::DataLayout& layout = load.getDataLayout();
  return layout.typeSizeEqualsStoreSize(load.getType()) &&
         std::cmp_equal(strideOf(load.getPointerOperand()),
                        layout.getTypeAllocSize(load.getType()).getFixedValue());
}

Value* LanePlan::choiceAt(BasicBlock* block) const {
  auto isPossible = [&](BasicBlock* next) { return !region_.impossible.contains({block, next}); };
  if (region_.ends.contains(block) || llvm::count_if(llvm::successors(block), isPossible) < 2)
    return nullptr;
  return block->getTerminator()->getOperand(0);
}

bool LanePlan::isDivergent(Edge edge) const {
  auto [from, to] = edge;
  auto isOtherWay = [&](BasicBlock* next) { return next != to && isFollowed({from, next}); };
  return isDivergent(from) || (formOf(choiceAt(from)) != Form::Uniform &&
                               llvm::any_of(llvm::successors(from), isOtherWay));
}

bool LanePlan::isHeaderPhi(const Instruction& instruction) const {
  return llvm::isa<llvm::PHINode>(instruction) &&
         analyses_.loops.isLoopHeader(instruction.getParent());
}

bool LanePlan::findNeeded() {
  auto need = [&](Value* value) {
    auto* instruction = llvm::dyn_cast_or_null<Instruction>(value);
    if (instruction && region_.loop->contains(instruction)) needed_.insert(instruction);
  };
  llvm::for_each(region_.wanted, need);
  for (BasicBlock* block : region_.blocks) {
    if (!llvm::isa<llvm::BranchInst, llvm::SwitchInst>(block->getTerminator())) return false;
    need(choiceAt(block));
    if (region_.ends.contains(block))
      for (llvm::PHINode& phi : block->phis()) need(&phi);
  }
  // The list grows as it is read.
  for (size_t next = 0; next < needed_.size();) {
    Instruction& instruction = *needed_[next++];
    if (!region_.blocks.contains(instruction.getParent()) || !canRunInLanes(instruction))
      return false;
    if (!isHeaderPhi(instruction) || instruction.getParent() != region_.loop->getHeader())
      llvm::for_each(instruction.operand_values(), need);
    else if (!addCounter(llvm::cast<llvm::PHINode>(instruction)))
      return false;
  }
  return true;
}

bool LanePlan::addCounter(llvm::PHINode& phi) {
  const llvm::SCEVAddRecExpr* counter = asCounter(phi, *region_.loop, analyses_.evolution);
  if (!counter) return false;
  const SCEV* step = counter->getStepRecurrence(analyses_.evolution);
  counters_.emplace_back(&phi, step);
  forms_[&phi] = Form::Vector;
  return canExpandBefore(step, *region_.loop, analyses_.evolution);
}

void LanePlan::findTwins() {
  for (BasicBlock* block : region_.blocks) {
    if (analyses_.loops.isLoopHeader(block)) continue;
    llvm::DomTreeNode* above = analyses_.dominators[block]->getIDom();
    while (above &&
           analyses_.loops.getLoopFor(above->getBlock()) != analyses_.loops.getLoopFor(block))
      above = above->getIDom();
    if (above && allLanesReach(above->getBlock(), block)) twins_[block] = above->getBlock();
  }
}

/// Whether every way on from `from` comes to `target` in the same iteration of their loop.
bool LanePlan::allLanesReach(BasicBlock* from, BasicBlock* target) const {
  const llvm::Loop* loop = analyses_.loops.getLoopFor(target);
  llvm::SmallSetVector<BasicBlock*, 8> between;
  between.insert(from);
  for (size_t next = 0; next < between.size(); ++next) {
    BasicBlock* block = between[next];
    if (!region_.blocks.contains(block) || region_.ends.contains(block)) return false;
    for (BasicBlock* successor : llvm::successors(block)) {
      if (successor == target || !isFollowed({block, successor})) continue;
      if (successor == loop->getHeader() || !loop->contains(successor)) return false;
      between.insert(successor);
    }
  }
  return true;
}

/// Values make branches divergent, and those make phis vary, so this runs to a fixed point.
void LanePlan::findVarying() {
  for (size_t known = 0; known != forms_.size() + divergentBlocks_.size() + 1;) {
    known = forms_.size() + divergentBlocks_.size() + 1;
    for (BasicBlock* block : llvm::drop_begin(region_.blocks)) {
      auto diverges = [&](BasicBlock* from) { return isDivergent({from, block}); };
      BasicBlock* twin = twinOf(block);
      if (twin ? isDivergent(twin) : llvm::any_of(llvm::predecessors(block), diverges))
        divergentBlocks_.insert(block);
    }
    for (Instruction* instruction : llvm::reverse(needed_))
      if (varies(*instruction)) forms_[instruction] = Form::Vector;
  }
}

/// The lanes that are still in an inner loop have all run it equally often, so the phis of its
/// header vary only if their operands do.
bool LanePlan::varies(Instruction& instruction) const {
  if (llvm::any_of(instruction.operand_values(),
                   [&](Value* operand) { return forms_.contains(operand); }))
    return true;
  auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction);
  return phi && !isHeaderPhi(*phi) && llvm::any_of(phi->blocks(), [&](BasicBlock* from) {
           return isDivergent({from, phi->getParent()});
         });
}

/// LLVM removes a check by induction where a later test of a counter, in the iteration before,
/// proves it. Lanes run before the earlier lanes have come to that test. One that gives the loop a
/// count is harmless, since they stay below every count.
bool LanePlan::mayRelyOnLaterTest() const {
  llvm::Loop& loop = *region_.loop;
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  return llvm::any_of(exiting, [&](BasicBlock* test) {
    auto mayFaultBefore = [&](Instruction* each) {
      return forms_.contains(each) && !llvm::isa<llvm::PHINode>(each) &&
             !llvm::isSafeToSpeculativelyExecute(each) &&
             !analyses_.dominators.properlyDominates(test, each->getParent());
    };
    return analyses_.dominators.dominates(test, loop.getLoopLatch()) &&
           llvm::isa<llvm::SCEVCouldNotCompute>(analyses_.evolution.getExitCount(&loop, test)) &&
           testsCounter(*test->getTerminator(), loop, analyses_.evolution) &&
           llvm::any_of(needed_, mayFaultBefore);
  });
}

/// The first lane's value must also follow from the first lane's operands.
void LanePlan::findStrides() {
  llvm::ScalarEvolution& evolution = analyses_.evolution;
  for (Instruction* instruction : needed_) {
    if (!forms_.contains(instruction) || !(isHeaderPhi(*instruction) || isLinear(*instruction)) ||
        !evolution.isSCEVable(instruction->getType()))
      continue;
    if (std::optional<int64_t> stride = strideOf(evolution.getSCEV(instruction)))
      strides_[instruction] = *stride;
  }
  auto isIrregular = [&](Value* value) {
    return forms_.contains(value) && !strides_.contains(value);
  };
  auto isCounter = [&](Instruction* each) {
    return llvm::is_contained(llvm::make_first_range(counters_), each);
  };
  for (size_t known = 0; known != strides_.size();) {
    known = strides_.size();
    for (Instruction* instruction : llvm::reverse(needed_))
      if (!isCounter(instruction) && llvm::any_of(instruction->operand_values(), isIrregular))
        strides_.erase(instruction);
  }
  for (Value* value : llvm::make_first_range(strides_)) forms_[value] = Form::Strided;
}

std::optional<int64_t> LanePlan::strideOf(const SCEV* value) const {
  constexpr uint64_t LongestStride = 1 << 20;
  auto small = [](const SCEV* factor) -> std::optional<int64_t> {
    const auto* known = llvm::dyn_cast<llvm::SCEVConstant>(factor);
    if (!known || known->getAPInt().abs().ugt(LongestStride)) return std::nullopt;
    return known->getAPInt().getSExtValue();
  };
  auto isUniform = [&](const SCEV* whole) {
    return !llvm::SCEVExprContains(whole, [&](const SCEV* part) {
      if (const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(part))
        return forms_.contains(unknown->getValue());
      const auto* recurrence = llvm::dyn_cast<llvm::SCEVAddRecExpr>(part);
      return recurrence && recurrence->getLoop() == region_.loop;
    });
  };
  if (isUniform(value)) return 0;
  if (const auto* recurrence = llvm::dyn_cast<llvm::SCEVAddRecExpr>(value)) {
    const SCEV* step = recurrence->getStepRecurrence(analyses_.evolution);
    if (recurrence->getLoop() == region_.loop) return small(step);
    return isUniform(step) ? strideOf(recurrence->getStart()) : std::nullopt;
  }
  auto varying = llvm::filter_to_vector(value->operands(), std::not_fn(isUniform));
  std::optional<int64_t> stride = varying.size() == 1 ? strideOf(varying.front()) : std::nullopt;
  if (llvm::isa<llvm::SCEVAddExpr>(value)) return stride;
  bool isScaled = stride && llvm::isa<llvm::SCEVMulExpr>(value) && value->operands().size() == 2;
  std::optional<int64_t> factor = isScaled ? small(value->operands().front()) : std::nullopt;
  return factor && std::cmp_less_equal(std::abs(*stride), LongestStride)
             ? std::optional(*factor * *stride)
             : std::nullopt;
}

/// A gather loads each lane by itself, so the arithmetic of its addresses stays in scalars.
void LanePlan::findScalars() {
  SmallVector<Instruction*> pending;
  auto keepScalar = [&](Instruction* instruction) {
    if (formOf(instruction) != Form::Vector) return;
    forms_[instruction] = Form::Scalars;
    pending.push_back(instruction);
  };
  for (Instruction* instruction : needed_) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction);
    if (load ? !isConsecutive(*load) : !hasVectorForm(*instruction)) keepScalar(instruction);
  }
  for (llvm::PHINode* counter : llvm::make_first_range(counters_)) keepScalar(counter);
  while (!pending.empty()) {
    for (Value* operand : pending.pop_back_val()->operand_values()) {
      auto* instruction = llvm::dyn_cast<Instruction>(operand);
      bool isIndexArithmetic = instruction && instruction->getType()->isIntOrPtrTy() &&
                               (isHeaderPhi(*instruction) ||
                                llvm::isa<llvm::BinaryOperator, llvm::CastInst>(instruction));
      if (isIndexArithmetic) keepScalar(instruction);
    }
  }
}

} // namespace glen::backend
