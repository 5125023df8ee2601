// Who calls whom, with the dropping of each type as a node of its own.
#pragma once

#include "mono/module.h"
#include "support/graph.h"

namespace glen::mono {

using CallNode = Id<struct CallNodeTag>;

/// Something that runs code: a function, or else the dropping of a type.
struct Activity {
  ir::FunctionId function;
  ir::TypeId dropped;
};

/// It describes the bodies as they are when it is made. A later pass may take calls and drops out
/// of them, which leaves the graph safe to use, but must add none.
class CallGraph : public Graph<CallNode> {
public:
  explicit CallGraph(Module& module);

  static CallNode nodeOf(ir::FunctionId function) { return CallNode(function.index); }
  /// Absent if nothing drops the type, and no constant holds it.
  CallNode dropOf(ir::TypeId type) const { return drops_.lookup(type); }
  /// What `instruction` sets going, if anything.
  CallNode startedBy(const ir::Instruction& instruction, const ir::Body& body) const;
  Activity activityOf(CallNode node) const { return activities_[node]; }

private:
  CallNode add(Activity activity);
  CallNode requireDrop(ir::TypeId type);
  void addCallsOf(CallNode node, const Instance& function);
  void addDropsOf(CallNode node, ir::TypeId type);

  Module& module_;
  IdVector<CallNode, Activity> activities_;
  DenseMap<ir::TypeId, CallNode> drops_;
};

} // namespace glen::mono
