// The displacements in one function, and the pointers that outlast them. identity.h defines the
// terms.
#pragma once

#include "opt/identity/summary.h"

namespace glen::opt {

struct BodyFindings {
  Summary summary;
  /// The types that a pointer outlasts, each with the displacement.
  SmallVector<std::pair<ir::TypeId, Location>> outlasted;
  /// Types that must roam, although no pointer to them is known to outlast anything.
  ObjectTypes strayed;
};

BodyFindings examineBody(const IdentityFacts& facts, const mono::Instance& function);

} // namespace glen::opt
