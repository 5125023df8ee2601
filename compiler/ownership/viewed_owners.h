// Keeps a local that may move in its place while a view may show that place.
#pragma once

#include "ir/live_variables.h"
#include "ir/types.h"
#include "support/diagnostics.h"

namespace glen::ownership {

/// A *loan* is a `RefOf` of such a local's own storage. Loans spread from view to view along the
/// flows that are added here, to a fixed point and whatever the order of the instructions.
///
/// A `ref` to a view has two sets of loans: those of the place that it names, and those of the view
/// in that place. Only the second kind can be read out of it, or stored by a callee.
class ViewedOwners {
public:
  ViewedOwners(ir::Types& types, const ir::Body& body) : types_(types), body_(body) {}

  void addLoan(const ir::Instruction& refOf);
  /// `to` may come to show whatever the view in, or behind, `from` shows.
  void addFlow(ir::LocalId from, ir::LocalId to);
  /// `to` points into the place that the `ref` to a view in `from` names.
  void addAlias(ir::LocalId from, ir::LocalId to);

  /// Reports each move of a local while a view of it is in scope, and each drop of one that a view
  /// of it outlives. The body must have its drops.
  void check(Diagnostics& diagnostics);

private:
  using Node = Id<struct LoanNodeTag>;
  /// Indexed by a loan's position in `loans_`.
  using Loans = llvm::SparseBitVector<>;

  struct Loan {
    ir::LocalId owner;
    /// The `ref` that it gives.
    ir::LocalId taken;
  };

  static Node contentsOf(ir::LocalId id) { return Node(2 * size_t{id.index}); }
  Node targetOf(ir::LocalId id);
  bool mayMove(ir::LocalId id);
  void propagate();
  const Loan* findLoan(ir::LocalId viewer, ir::LocalId owner, ir::LocalId before);
  void checkMove(const ir::Instruction& move, bool isInLoop, Diagnostics& diagnostics);
  void checkLaterUses(Diagnostics& diagnostics);
  void reportMove(const ir::Instruction& move, const Loan& loan, Diagnostics& diagnostics);
  void reportDrop(const ir::Instruction& drop, ir::LocalId viewer, const Loan& loan,
                  Diagnostics& diagnostics);

  ir::Types& types_;
  const ir::Body& body_;
  /// Found when it is first needed.
  std::optional<DenseSet<ir::LocalId>> moved_;
  std::vector<Loan> loans_;
  DenseMap<ir::LocalId, SmallVector<unsigned, 1>> loansOf_;
  DenseMap<Node, Loans> shown_;
  DenseMap<Node, SmallVector<Node, 2>> successors_;
  /// The locals that may show some loan, in order.
  std::vector<ir::LocalId> viewers_;
};

} // namespace glen::ownership
