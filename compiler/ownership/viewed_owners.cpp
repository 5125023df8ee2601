#include "ownership/viewed_owners.h"

#include <set>

namespace glen::ownership {

using ir::Instruction;
using ir::LocalId;
using ir::Op;

/// The loans of the memory that a view points to itself.
ViewedOwners::Node ViewedOwners::targetOf(LocalId id) {
  return Node(contentsOf(id).index + (types_.isRefToView(body_.locals[id].type) ? 1 : 0));
}

/// A local that can be copied moves only into a function value that sets it.
bool ViewedOwners::mayMove(LocalId id) {
  if (!types_.isCopyable(body_.locals[id].type)) return true;
  if (!moved_) {
    moved_.emplace();
    for (const ir::Block& block : body_.blocks)
      for (const Instruction& instruction : block.instructions)
        if (instruction.op == Op::Move) moved_->insert(instruction.place.base);
  }
  return moved_->contains(id);
}

void ViewedOwners::addLoan(const Instruction& refOf) {
  LocalId owner = refOf.place.base;
  if (!mayMove(owner)) return;
  shown_[targetOf(refOf.result)].set(loans_.size());
  loansOf_[owner].push_back(loans_.size());
  loans_.push_back({owner, refOf.result});
}

void ViewedOwners::addFlow(LocalId from, LocalId to) {
  successors_[contentsOf(from)].push_back(contentsOf(to));
}

void ViewedOwners::addAlias(LocalId from, LocalId to) {
  successors_[targetOf(from)].push_back(targetOf(to));
}

/// Most flows lead to a later local, so taking the latest node last would spread each loan alone.
/// Visiting the instructions in order spreads them together.
void ViewedOwners::propagate() {
  std::set<Node> changed;
  for (Node node : llvm::make_first_range(shown_)) changed.insert(node);
  Node last(0);
  while (!changed.empty()) {
    auto next = changed.lower_bound(last);
    last = changed.extract(next == changed.end() ? changed.begin() : next).value();
    Loans loans = shown_[last];
    for (Node successor : successors_.lookup(last)) {
      bool hasGrown = shown_[successor] |= loans;
      if (hasGrown) changed.insert(successor);
    }
  }
  for (LocalId id : body_.locals.ids())
    if (shown_.contains(contentsOf(id)) || shown_.contains(targetOf(id))) viewers_.push_back(id);
}

/// A loan of `owner` that `viewer` may show. Locals are numbered as they appear, so outside a loop
/// only a loan that is taken `before` some local can have been made by then.
const ViewedOwners::Loan* ViewedOwners::findLoan(LocalId viewer, LocalId owner, LocalId before) {
  for (Node node : {contentsOf(viewer), targetOf(viewer)}) {
    auto shown = shown_.find(node);
    if (shown == shown_.end()) continue;
    for (unsigned loan : loansOf_[owner])
      if (loans_[loan].taken < before && shown->second.test(loan)) return &loans_[loan];
  }
  return nullptr;
}

void ViewedOwners::check(Diagnostics& diagnostics) {
  if (loans_.empty()) return;
  propagate();
  size_t errorsBefore = diagnostics.count();
  for (const ir::Block& block : body_.blocks)
    for (const Instruction& instruction : block.instructions)
      if (instruction.op == Op::Move) checkMove(instruction, block.isInLoop, diagnostics);
  if (diagnostics.count() == errorsBefore) checkLaterUses(diagnostics);
}

void ViewedOwners::checkMove(const Instruction& move, bool isInLoop, Diagnostics& diagnostics) {
  LocalId owner = move.place.base;
  if (!loansOf_.contains(owner)) return;
  for (LocalId viewer : viewers_) {
    if (viewer >= move.result) break;
    // Deferred code is written out among the locals of the scopes that an early exit has left.
    // `checkLaterUses` sees to those.
    const ir::Local& local = body_.locals[viewer];
    if (move.result >= local.scopeEnd || local.location > move.location) continue;
    if (const Loan* loan = findLoan(viewer, owner, isInLoop ? LocalId() : move.result))
      return reportMove(move, *loan, diagnostics);
  }
}

void ViewedOwners::reportMove(const Instruction& move, const Loan& loan, Diagnostics& diagnostics) {
  diagnostics
      .error(ErrorKind::EscapeViewed, move.location,
             format("`{0}` cannot move while a view of its place is in scope",
                    body_.locals[loan.owner].name))
      .note(body_.locals[loan.taken].location, "the view is taken here")
      .help("end the view first, by putting it in a `block { }`");
}

/// Looks for a view that is used after what it shows is moved or dropped. A drop takes its operand
/// out of its place, so it counts as a use of that operand afterwards.
void ViewedOwners::checkLaterUses(Diagnostics& diagnostics) {
  ir::LiveVariables variables(body_, [&](LocalId id) { return llvm::binary_search(viewers_, id); });
  // The loans that are taken by the end of the block in hand are those before this local.
  LocalId taken(0);
  for (ir::BlockId id : body_.blocks.ids()) {
    const ir::Block& block = body_.blocks[id];
    for (const Instruction& instruction : block.instructions)
      if (instruction.op == Op::RefOf) taken = LocalId(instruction.result.index + 1);
    ir::LocalSet live = variables.onExit(id);
    for (const Instruction& instruction : llvm::reverse(block.instructions)) {
      variables.stepBack(instruction, live);
      if (instruction.op != Op::Drop && instruction.op != Op::Move) continue;
      bool isMove = instruction.op == Op::Move;
      LocalId owner = isMove ? instruction.place.base : instruction.operand();
      if (!loansOf_.contains(owner)) continue;
      for (unsigned viewer : live) {
        const Loan* loan = findLoan(LocalId(viewer), owner, block.isInLoop ? LocalId() : taken);
        if (!loan || (isMove && LocalId(viewer) == owner)) continue;
        return isMove ? reportMove(instruction, *loan, diagnostics)
                      : reportDrop(instruction, LocalId(viewer), *loan, diagnostics);
      }
    }
  }
}

void ViewedOwners::reportDrop(const Instruction& drop, LocalId viewer, const Loan& loan,
                              Diagnostics& diagnostics) {
  Symbol name = body_.locals[loan.owner].name;
  std::string owner = name ? format("`{0}`", name) : "a temporary";
  Location taken = body_.locals[loan.taken].location;
  if (viewer == loan.owner) {
    diagnostics
        .error(ErrorKind::EscapeViewed, taken,
               format("{0} may come to view itself here, and its drop moves it", owner))
        .help("view something that is declared before it");
    return;
  }
  diagnostics
      .error(ErrorKind::EscapeViewed, taken,
             format("this view of {0} may be used after that is dropped", owner))
      .note(drop.location, "what one path moves is dropped on the others, where they join")
      .help("end the view before the paths join, by putting it in a `block { }`");
}

} // namespace glen::ownership
