#pragma once

#include "lower/emitter.h"

namespace glen::lower {

/// Gives each instruction its source position, and the variables in scope there. It follows the
/// lowering of one body, whose instructions come in source order.
class DebugScopes {
public:
  DebugScopes(Emitter& emitter, const mono::Instance& instance);

  /// Absent for a local that is not shown.
  Symbol nameOf(ir::LocalId id) const;
  /// Gives what is emitted next the position of `instruction`.
  void enter(const ir::Instruction& instruction);
  /// Brings a local into scope once its slot has its value.
  void declare(ir::LocalId id, ValueId slot);

private:
  struct Scope {
    DebugScopeId id;
    /// The first local to appear after it.
    ir::LocalId end;
  };

  DebugPosition locate(Location location) const;

  Emitter& emitter_;
  const mono::Instance& instance_;
  DebugFunction& function_;
  SmallVector<Scope> scopes_{Scope()};
};

} // namespace glen::lower
