#include "tests/interpreter/freezer.h"

namespace glen::interpreter {
namespace {

/// Shared values may lose their last copy anywhere, and raw memory is not subject to regions.
bool isInRegion(const Allocation& allocation) {
  return allocation.kind != Allocation::Kind::Shared &&
         allocation.kind != Allocation::Kind::Scratch;
}

} // namespace

Freezer::ScopeId Freezer::openScope() {
  scopes_.push_back({scopes_.back().frozenBefore, scopes_.back().pureAt});
  return scopes_.size() - 1;
}

Freezer::ScopeId Freezer::openPureScope(Location location) {
  scopes_.push_back({++now_, location});
  return scopes_.size() - 1;
}

void Freezer::closeScope() {
  for (AllocationId id : scopes_.back().immutable) memory_[id].immutableAt = {};
  for (AllocationId id : scopes_.back().marked) memory_[id].markedAt = {};
  scopes_.pop_back();
}

void Freezer::holdImmutable(AllocationId id, Location location) {
  Allocation& allocation = memory_[id];
  if (allocation.immutableAt || !isInRegion(allocation)) return;
  allocation.immutableAt = location;
  scopes_.back().immutable.push_back(id);
}

void Freezer::holdMarked(AllocationId id, ScopeId scope, Location local) {
  Allocation& allocation = memory_[id];
  if (allocation.markedAt) return;
  allocation.markedAt = local;
  scopes_[scope].marked.push_back(id);
}

bool Freezer::isFrozen(const Allocation& allocation) const {
  return allocation.kind == Allocation::Kind::Constant ||
         (isInRegion(allocation) && !allocation.isLent &&
          allocation.birth < scopes_.back().frozenBefore);
}

void Freezer::checkChange(const Allocation& allocation, StringRef verb) const {
  if (allocation.kind == Allocation::Kind::Constant)
    stop(Rule::Frozen, format("this {0} a constant", verb));
  if (isInRegion(allocation)) checkChangeOfBorn(allocation.birth, verb);
  if (allocation.immutableAt)
    stop(Rule::Frozen, format("this {0} frozen data", verb), allocation.immutableAt,
         "it is in an immutable region during this call");
  if (allocation.readingOpenings > 0)
    stop(Rule::Frozen, format("this {0} a part of an isolate that is open for reading", verb));
  if (allocation.markedAt)
    stop(Rule::FrozenMark, format("this {0} data that the optimizer takes to be frozen", verb),
         allocation.markedAt, "this pointer to it is marked frozen");
}

void Freezer::checkChangeOfBorn(Epoch birth, StringRef verb) const {
  if (birth < scopes_.back().frozenBefore)
    stop(Rule::Frozen, format("this {0} frozen data", verb), scopes_.back().pureAt,
         "it existed when this pure call or block began");
}

} // namespace glen::interpreter
