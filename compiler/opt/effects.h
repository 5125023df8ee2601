// What each function may free or pop, summarized over the call graph.
#pragma once

#include "mono/call_graph.h"

#include <bitset>

namespace glen::opt {

/// The references and views that something could make stale, as a Bloom filter over their targets'
/// types. A collision only keeps a check that could have gone.
using Invalidated = std::bitset<256>;

class Effects {
public:
  explicit Effects(mono::Module& module);

  const mono::CallGraph& graph() const { return graph_; }

  Invalidated of(ir::FunctionId function) const {
    return invalidated_[mono::CallGraph::nodeOf(function)];
  }
  Invalidated of(const ir::Instruction& instruction, const ir::Body& body);
  /// The bits of the references and views that a value of this type is, or holds in place. A `ref`
  /// to a view is never stale itself, and stands for the views in its target.
  Invalidated pointersIn(ir::TypeId type);
  /// Those of the bits that are of views.
  static Invalidated viewsAmong(const Invalidated& bits);
  /// The bit that is set by whatever may end a shared value that lies behind a pointer. To drop a
  /// local does not, since that has a count of its own.
  static constexpr size_t SharedBit = 0;

private:
  Invalidated direct(mono::Activity activity);
  Invalidated direct(const ir::Instruction& instruction, const ir::Body& body);
  Invalidated ofFreeing(ir::TypeId type);
  Invalidated ofMovingOut(ir::TypeId type);
  Invalidated ofContents(ir::TypeId type);

  mono::Module& module_;
  ir::Types& types_;
  mono::CallGraph graph_;
  IdVector<mono::CallNode, Invalidated> invalidated_;
  /// The views that may show memory of another type, and so may go stale with any free or pop.
  Invalidated foreignViews_;
  DenseMap<ir::TypeId, Invalidated> contents_;
  DenseMap<ir::TypeId, Invalidated> pointers_;
  DenseMap<ir::TypeId, SmallVector<ir::TypeId, 1>> interfaces_;
};

} // namespace glen::opt
