// What stands before the dot in `table.Row` or `Token.Number`.
#pragma once

#include "sema/context.h"

namespace glen::sema {

struct Qualifier {
  explicit operator bool() const { return package || enumeration; }

  ir::PackageId package;
  NominalId enumeration;
};

/// Gives none unless `node` names a package or an enum. The caller must know that it is no local.
Qualifier findQualifier(Context& context, Node node, FileId file);
/// Where the name of a type or a pattern is looked up from. Gives nothing, and reports it, if what
/// qualifies it is no package.
std::optional<Viewpoint> viewpointOf(Context& context, Node node, FileId file);

} // namespace glen::sema
