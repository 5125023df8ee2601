// What the source says of purity and regions, saved before erasure removes it.
// These are declarations only. Nothing here is a conclusion of the region checker's.
#pragma once

#include "mono/module.h"

namespace glen::interpreter {

/// Instructions are named by their results, whose ids instantiation keeps.
struct FunctionRules {
  /// The functions of the library whose calls mean something to the rules.
  enum class Role : uint8_t { None, OpensIsolate, ClosesIsolate, ThawsElements };

  Role role = Role::None;
  /// All that exists when it is called is frozen until it returns.
  bool isPure = false;
  /// The pointer parameters whose targets must not change during a call.
  SmallVector<uint32_t, 0> immutableParameters;
  /// The pointer parameters through which it must not write.
  SmallVector<uint32_t, 0> readOnlyParameters;

  /// Its calls of pure bounds and pure virtual functions, whose targets need not be declared pure.
  DenseSet<ir::LocalId> pureCalls;
};

class RegionRules {
public:
  /// `program` must not have been erased yet. Its functions with bodies are numbered in a field
  /// that they do not use, and that their instances inherit.
  explicit RegionRules(ir::Program& program);

  const FunctionRules& of(const mono::Instance& instance) const;
  /// Whether the field is a reference with no annotation, and so points into its holder's region.
  bool staysInRegion(const ir::Field* field) const { return plainReferences_.contains(field); }
  /// Whether the field's type has no annotation and no type parameter, so that all pointers in its
  /// value, however deep, lead into its holder's region.
  bool namesNoRegion(const ir::Field* field) const { return unannotated_.contains(field); }

private:
  IdVector<ir::FunctionId, FunctionRules> functions_;
  FunctionRules withoutBody_;
  DenseSet<const ir::Field*> plainReferences_;
  DenseSet<const ir::Field*> unannotated_;
};

} // namespace glen::interpreter
