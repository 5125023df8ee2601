// A forward dataflow analysis of which references and views are known to be live. A tuple, an enum,
// a lambda or any other inline value counts as live when all those that it holds are.
#pragma once

#include "opt/effects.h"

#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/SparseBitVector.h"

namespace glen::opt {

/// What is live whenever one function is called, and whenever it returns.
struct Contract {
  llvm::SmallBitVector areParametersLive;
  bool isResultLive = false;
};

using Contracts = IdVector<ir::FunctionId, Contract>;

class Liveness {
public:
  Liveness(mono::Module& module, ir::FunctionId function, Effects& effects,
           const Contracts& contracts);

  /// Shows `visit` every instruction in turn. During that call, the questions below are answered
  /// for the point just before the instruction.
  void walk(llvm::function_ref<void(const ir::Instruction&)> visit);
  bool passesCheck(ir::LocalId id) const { return !isPointer(id) || isLive(id); }
  bool isLive(ir::LocalId id) const { return held_[id].none() || facts_.test(id.index); }

private:
  /// Indexed by local.
  using Facts = llvm::SparseBitVector<>;

  void findLastUses();
  void cross(ir::BlockId id, Facts& facts);
  void enter(Facts facts);
  void forget(llvm::function_ref<bool(ir::LocalId)> isForgotten);
  void know(ir::LocalId id, bool isLive);
  void transfer(const ir::Instruction& instruction);
  void learnFrom(const ir::Instruction& instruction);
  void forgetInvalidated(const ir::Instruction& instruction);
  void noteStore(const ir::Instruction& store);
  bool givesLive(const ir::Instruction& instruction);
  bool holdsLive(const ir::Place& place);
  bool returnsLive(const ir::Instruction& call);
  bool isPointer(ir::LocalId id) const { return types_.canBeStale(body_.locals[id].type); }

  mono::Module& module_;
  ir::Types& types_;
  ir::Body& body_;
  Effects& effects_;
  const Contracts& contracts_;
  IdVector<ir::LocalId, bool> isExposed_;
  /// The kinds of reference and view that each local holds.
  IdVector<ir::LocalId, Invalidated> held_;
  IdVector<ir::LocalId, ir::BlockId> lastBlock_;
  IdVector<ir::LocalId, const ir::Instruction*> lastUse_;
  IdVector<ir::BlockId, Facts> onEntry_;
  Facts facts_;
  /// Within one block, the variable that each temporary is still a copy of.
  DenseMap<ir::LocalId, ir::LocalId> copiedFrom_;
};

} // namespace glen::opt
