// Where the pointers in each local of one function may lead. The analysis is flow-insensitive.
// identity.h defines its terms.
#pragma once

#include "opt/identity/summary.h"

namespace glen::opt {

class Origins {
public:
  static Origins stored() { return Origins(StoredBit); }
  static Origins roaming() { return Origins(RoamingBit); }
  /// What the local owns.
  static Origins under(ir::LocalId owner) { return Origins(FirstLocalBit + (2 * owner.index)); }
  /// The targets of the pointers that the function is given in this parameter.
  static Origins behind(ir::LocalId parameter) {
    return Origins(FirstLocalBit + (2 * parameter.index) + 1);
  }

  Origins() = default;
  bool operator==(const Origins&) const = default;
  /// Says whether that added any.
  bool add(const Origins& other) { return bits_ |= other.bits_; }

  bool empty() const { return bits_.empty(); }
  bool includesStored() const { return bits_.test(StoredBit); }
  bool includesRoaming() const { return bits_.test(RoamingBit); }
  SmallVector<ir::LocalId, 2> parameters() const;
  /// Whether the two may name the same object. `escaped` has those from which a pointer is stored.
  bool overlaps(const Origins& other, const Origins& escaped) const;

private:
  static constexpr unsigned StoredBit = 0;
  static constexpr unsigned RoamingBit = 1;
  static constexpr unsigned FirstLocalBit = 2;

  explicit Origins(unsigned bit) { bits_.set(bit); }
  bool includesOutside() const { return includesStored() || !parameters().empty(); }

  llvm::SparseBitVector<> bits_;
};

class OriginAnalysis {
public:
  /// Fills in what `summary` says of stored and returned pointers.
  OriginAnalysis(const IdentityFacts& facts, const mono::Instance& function, Summary& summary);

  /// Those of the pointers in the local itself.
  const Origins& of(ir::LocalId id) const { return origins_[id]; }
  /// Where the value in `place` lies.
  Origins of(const ir::Place& place) const;
  /// The origins from which some pointer is stored in memory.
  const Origins& escaped() const { return escaped_; }
  /// The targets of stored pointers that were reached through a roaming one. They roam too.
  const ObjectTypes& strayed() const { return strayed_; }

private:
  const Reach& reachOf(ir::LocalId id) const { return facts_.reach.of(body_.locals[id].type); }
  void add(ir::LocalId id, const Origins& origins);
  void visit(const ir::Instruction& instruction);
  void load(ir::LocalId result, const ir::Place& place, bool borrows);
  void visitCall(const ir::Instruction& call, const Summary& callee);
  void noteStored(ir::LocalId holder) { noteStored(holder, reachOf(holder).pointees); }
  void noteStored(ir::LocalId holder, const ObjectTypes& pointees);
  void noteReturned(ir::LocalId value);

  const IdentityFacts& facts_;
  ir::Types& types_;
  const ir::Body& body_;
  Summary& summary_;
  IdVector<ir::LocalId, Origins> origins_;
  Origins escaped_;
  ObjectTypes strayed_;
  bool hasGrown_ = true;
};

} // namespace glen::opt
