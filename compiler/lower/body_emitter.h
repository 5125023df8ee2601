#pragma once

#include "lower/calls.h"
#include "lower/frozen_scopes.h"
#include "lower/locals.h"
#include "lower/runtime_calls.h"

namespace glen::lower {

/// The state that the lowering of one instance's instructions shares.
struct BodyEmitter : Emitter {
  BodyEmitter(Context& context, const mono::Instance& instance, FunctionId id)
      : Emitter(context, id), instance(instance), body(*instance.body), locals(*this, body),
        frozen(*this, body) {}

  /// Where a trap of `instruction` is reported.
  ValueId site(const ir::Instruction& instruction) {
    return instance.usesCallerSite ? callersSite(*this) : siteOf(*this, instruction.location);
  }

  const mono::Instance& instance;
  const ir::Body& body;
  Locals locals;
  FrozenScopes frozen;
};

} // namespace glen::lower
