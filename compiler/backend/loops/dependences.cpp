#include "backend/loops/dependences.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"

#include <numeric>

namespace glen::backend {
namespace {

using llvm::SCEV;

int64_t bytesOf(const llvm::Instruction& access) {
  return static_cast<int64_t>(
      access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access)).getFixedValue());
}

/// An offset that is `constant` plus some multiple of `modulus`.
struct Congruence {
  /// Says whether the term was understood.
  bool add(const SCEV* term) {
    if (const auto* known = llvm::dyn_cast<llvm::SCEVConstant>(term)) {
      constant += known->getAPInt().getSExtValue();
      return known->getAPInt().isSignedIntN(32);
    }
    if (llvm::isa<llvm::SCEVAddExpr>(term))
      return llvm::all_of(term->operands(), [&](const SCEV* operand) { return add(operand); });
    const auto* recurrence = llvm::dyn_cast<llvm::SCEVAddRecExpr>(term);
    if (!recurrence) return addMultipleOf(term);
    return recurrence->isAffine() && add(recurrence->getStart()) &&
           addMultipleOf(recurrence->getOperand(1));
  }

  bool addMultipleOf(const SCEV* term) {
    const auto* factor = llvm::dyn_cast<llvm::SCEVConstant>(
        llvm::isa<llvm::SCEVMulExpr>(term) ? term->operands().front() : term);
    if (!factor || !factor->getAPInt().isSignedIntN(32)) return false;
    // A product that wraps stays a multiple only of the factor's power of two.
    constexpr unsigned SafeBits = 56;
    int64_t multiple = factor->getAPInt().getSExtValue();
    bool mayWrap = evolution.getSignedRange(term).getMinSignedBits() > SafeBits;
    modulus = std::gcd(modulus, mayWrap ? multiple & -multiple : multiple);
    return true;
  }

  llvm::ScalarEvolution& evolution;
  int64_t constant = 0;
  int64_t modulus = 0;
};

} // namespace

bool isMarker(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::AssumeInst, llvm::NoAliasScopeDeclInst>(instruction);
}

Dependences::Dependences(const llvm::Loop& loop, LoopAnalyses analyses, llvm::AAResults& aliases)
    : loop_(loop), analyses_(analyses), aliases_(aliases) {
  aliases_.enableCrossIterationMode();
  for (llvm::BasicBlock* block : loop.blocks())
    for (llvm::Instruction& instruction : *block)
      if (instruction.mayWriteToMemory() && !isMarker(instruction)) writes_.push_back(&instruction);
}

SmallVector<llvm::Instruction*, 2> Dependences::writesBefore(llvm::LoadInst& load) {
  auto anywhere =
      llvm::MemoryLocation::getBeforeOrAfter(load.getPointerOperand(), load.getAAMetadata());
  return llvm::filter_to_vector<2>(writes_, [&](llvm::Instruction* write) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(write);
    return llvm::isModSet(aliases_.getModRefInfo(write, anywhere)) &&
           !(store && (updatesOwnElement(*store, load) || areDifferentFields(*store, load)));
  });
}

bool Dependences::isNeverWritten(llvm::LoadInst& load) {
  llvm::MemoryLocation location = llvm::MemoryLocation::get(&load);
  return llvm::none_of(writes_, [&](llvm::Instruction* write) {
    return llvm::isModSet(aliases_.getModRefInfo(write, location));
  });
}

/// Each iteration loads an element of its own, and later stores it.
bool Dependences::updatesOwnElement(llvm::StoreInst& store, llvm::LoadInst& load) const {
  llvm::ScalarEvolution& evolution = analyses_.evolution;
  const auto* address =
      llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(load.getPointerOperand()));
  if (!address || address->getLoop() != &loop_ ||
      address != evolution.getSCEV(store.getPointerOperand()) ||
      analyses_.loops.getLoopFor(load.getParent()) != &loop_ ||
      !analyses_.dominators.dominates(&load, &store))
    return false;
  const auto* step = llvm::dyn_cast<llvm::SCEVConstant>(address->getStepRecurrence(evolution));
  return step && step->getAPInt().abs().uge(std::max(bytesOf(store), bytesOf(load)));
}

/// In one array of structs, two fields never meet, whatever the indices. The remainders of their
/// offsets show that.
bool Dependences::areDifferentFields(llvm::StoreInst& store, llvm::LoadInst& load) const {
  llvm::ScalarEvolution& evolution = analyses_.evolution;
  const SCEV* stored = evolution.getSCEV(store.getPointerOperand());
  const SCEV* loaded = evolution.getSCEV(load.getPointerOperand());
  const SCEV* base = evolution.getPointerBase(stored);
  Congruence ofStore{evolution};
  Congruence ofLoad{evolution};
  if (base != evolution.getPointerBase(loaded) || !evolution.isLoopInvariant(base, &loop_) ||
      !ofStore.add(evolution.removePointerBase(stored)) ||
      !ofLoad.add(evolution.removePointerBase(loaded)))
    return false;
  int64_t modulus = std::gcd(ofStore.modulus, ofLoad.modulus);
  if (modulus == 0) return false;
  int64_t gap = llvm::mod(ofStore.constant - ofLoad.constant, modulus);
  return gap >= bytesOf(load) && gap + bytesOf(store) <= modulus;
}

} // namespace glen::backend
