// What each function may free or pop, summarized over the call graph.
#pragma once

#include "mono/module.h"

#include <bitset>

namespace glen::opt {

/// The references and views that something could make stale, as a Bloom filter over their targets'
/// types. A collision only keeps a check that could have gone.
using Invalidated = std::bitset<256>;

class Effects {
public:
  explicit Effects(mono::Module& module);

  Invalidated of(ir::FunctionId function) { return nodes_[nodeOf({function, {}})].invalidated; }
  Invalidated of(const ir::Instruction& instruction, const ir::Body& body);
  /// The bits of the references and views that a value of this type is, or holds in place.
  Invalidated pointersIn(ir::TypeId type);
  /// The bit that is set by whatever may free a shared value.
  static constexpr size_t SharedBit = 0;

private:
  using NodeId = Id<struct EffectNodeTag>;

  struct Node {
    mono::Activity activity;
    Invalidated invalidated;
    SmallVector<NodeId, 2> starters;
  };

  NodeId nodeOf(mono::Activity activity);
  Invalidated direct(mono::Activity activity);
  Invalidated direct(const ir::Instruction& instruction, const ir::Body& body);
  Invalidated ofFreeing(ir::TypeId type);
  Invalidated ofContents(ir::TypeId type);

  mono::Module& module_;
  ir::Types& types_;
  IdVector<NodeId, Node> nodes_;
  DenseMap<std::pair<ir::FunctionId, ir::TypeId>, NodeId> ids_;
  DenseMap<ir::TypeId, Invalidated> contents_;
  DenseMap<ir::TypeId, Invalidated> pointers_;
  DenseMap<ir::TypeId, SmallVector<ir::TypeId, 1>> interfaces_;
};

/// Removes the generation checks of values that are known to be live.
void removeLiveChecks(mono::Module& module, Effects& effects);
/// Removes the counting of parameters that are only lent.
void removeParameterCounts(mono::Module& module, ir::FunctionId function);
/// Removes the counting of copies whose original is sure to outlast them.
void removeCounts(mono::Module& module, ir::FunctionId function, Effects& effects);

} // namespace glen::opt
