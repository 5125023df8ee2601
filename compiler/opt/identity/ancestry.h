// Which pointers of a function are sure to lead to an owner of what another leads to. Ownership is
// a tree, so to displace something under a pointer leaves those above it as they are. Without this,
// `node.children.add(child)` would seem to displace `node`, which is of the same type as the child.
#pragma once

#include "opt/identity/summary.h"

namespace glen::opt {

class Ancestry {
public:
  Ancestry(const IdentityFacts& facts, const ir::Body& body);

  /// Whether the target of `upper` is, or owns, that of `lower`.
  bool isAtOrAbove(ir::LocalId upper, ir::LocalId lower) const;
  /// The local of which `id` is only a copy, or `id` itself.
  ir::LocalId originalOf(ir::LocalId id) const { return originals_[id] ? originals_[id] : id; }
  /// Whether the local keeps one value, none of whose pointers leads under another's target.
  bool isSteadyPath(ir::LocalId id) const;

private:
  void visit(const ir::Instruction& instruction);
  void visitCall(const ir::Instruction& call);
  void derive(ir::LocalId id, ir::LocalId from);
  void copy(ir::LocalId id, ir::LocalId from);

  const IdentityFacts& facts_;
  ir::Types& types_;
  const ir::Body& body_;
  IdVector<ir::LocalId, bool> mayChange_;
  IdVector<ir::LocalId, ir::LocalId> originals_;
  /// Only originals have parents, and are parents.
  IdVector<ir::LocalId, ir::LocalId> parents_;
};

} // namespace glen::opt
