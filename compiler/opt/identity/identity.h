// Finds the types whose objects need an identity: those to which a reference may be used after its
// object has been moved or dropped. References to all others can be plain addresses, and are never
// stale.
//
// Terms. To *displace* an object is to move or drop it, or anything that owns it. A *pointer* is a
// reference or a view. Its *origins* say where its target may lie: under an owner that is a local
// of this function, under the target of a parameter, or wherever a pointer that was stored in
// memory leads. A pointer *outlasts* a displacement if it is live after it, may point to one of the
// displaced types, and has an origin in common with it.
//
//   func total(moves &List<Move>) int {
//     first = moves[0];            // its origin is the parameter
//     others = legalMoves();
//     others.add(Move(0, 0));      // may displace every `Move` under the local `others`
//     return first.x;              // the origins differ, so `Move` needs no identity
//   }
//
// A displacement counts for all that the value owns, so an owner that a function has just received
// has no pointers into it, and what happens under a local is of no concern to callers. The
// exception is a pointer that has outlasted a displacement. Its type is *roaming* from then on, and
// whatever is reached through such a pointer has every origin. Summaries and roaming types only
// grow, and are computed together to a fixed point.
#pragma once

#include "mono/call_graph.h"
#include "opt/identity/type_reach.h"

namespace glen::opt {

/// For each type that needs an identity, a displacement in the user's code that a pointer outlasts.
using Identities = llvm::MapVector<ir::TypeId, Location>;

Identities findIdentities(mono::Module& module, const mono::CallGraph& graph,
                          const TypeReach& reach);

} // namespace glen::opt
