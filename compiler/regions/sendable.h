// Which types can go to another task.
#pragma once

#include "ir/program.h"
#include "support/diagnostics.h"

namespace glen::regions {

/// Why values of `type` are not sendable, as an error at `location`. It says nothing of the slots
/// of the isolates in it, which must not point out.
std::optional<Diagnostic> whyNotSendable(ir::Program& program, ir::TypeId type, Location location);

} // namespace glen::regions
