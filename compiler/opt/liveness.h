// A forward dataflow analysis of which references and views are known to be live. A tuple, an enum,
// a lambda or any other inline value counts as live when all those that it holds are.
//
// A variable that has a `ref` taken of it can change unseen, as an iterator does. Only the views in
// it are followed, for as long as every view that is stored anywhere is live. A reference may be
// stale as soon as it is loaded from the heap, but no view is ever there.
#pragma once

#include "opt/effects.h"

#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/SparseBitVector.h"

namespace glen::opt {

/// What is live whenever one function is called, and whenever it returns.
struct Contract {
  llvm::SmallBitVector areParametersLive;
  bool isResultLive = false;
  /// Each view that it stores through a `ref` is live at that time.
  bool storesLiveViews = false;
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
  bool isLive(ir::LocalId id) const;
  /// Whether the instruction may put a stale view in a variable that it does not name.
  bool mayStoreStaleView(const ir::Instruction& instruction);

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
  bool isPointer(ir::LocalId id) const {
    return types_.canBeStale(body_.locals[id].type) && !types_.isRefToView(body_.locals[id].type);
  }
  bool areViewsLive(ir::LocalId id) const {
    return Effects::viewsAmong(held_[id]).none() || facts_.test(id.index);
  }
  bool leadsToViewVariable(ir::TypeId type);
  void forgetViewVariables();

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
