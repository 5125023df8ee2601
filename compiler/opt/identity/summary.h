// What the analysis of identity knows of the whole program. identity.h defines its terms.
#pragma once

#include "opt/identity/identity.h"

namespace glen::opt {

/// What a function, or the drop of a type, may do that its callers must know.
struct Summary {
  /// Of the pointers in one argument, and those that are derived from them.
  struct Parameter {
    bool operator==(const Parameter&) const = default;

    /// The types that are displaced under their targets.
    ObjectTypes displaced;
    /// The targets of those that are stored in memory.
    ObjectTypes storedPointees;
    bool isStored = false;
    bool isReturned = false;
  };

  bool operator==(const Summary&) const = default;
  /// Adds all that `other`, which has the same parameters, may do.
  void merge(const Summary& other);

  SmallVector<Parameter, 2> parameters;
  ObjectTypes displacedThroughStored;
  ObjectTypes displacedThroughRoaming;
  bool returnsStored = false;
  bool returnsRoaming = false;
};

struct IdentityFacts {
  const Summary& summaryOf(ir::FunctionId function) const {
    return summaries[mono::CallGraph::nodeOf(function)];
  }

  mono::Module& module;
  const mono::CallGraph& graph;
  const TypeReach& reach;
  IdVector<mono::CallNode, Summary> summaries;
  ObjectTypes roaming;
};

/// The summary of a function that has no body, or of a drop, from those of what it calls.
Summary summarizeWithoutBody(const IdentityFacts& facts, mono::CallNode node);

} // namespace glen::opt
