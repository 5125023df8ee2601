// Chooses the objects whose arrays are kept in columns: the first word of every element, then the
// second word of every element, and so on. A loop that uses a few fields then loads no others, and
// can be vectorized. An element's words are still an equal distance apart, so a reference to one is
// its address and that distance, and no code but `lower/` has to change.
#pragma once

#include "opt/identity/type_reach.h"
#include "opt/reached_functions.h"

namespace glen::opt {

/// Whether no code needs the bytes of an `object` in an array to lie together. It must be a value.
bool canLieInColumns(mono::Module& module, const TypeReach& reach, const ReachedFunctions& reached,
                     ir::TypeId object);

/// Whether the program's loops would load much less if its arrays of `object` were in columns.
bool gainsFromColumns(mono::Module& module, const mono::CallGraph& graph,
                      const ReachedFunctions& reached, ir::TypeId object);

/// About the number of scalars that a value of the type has in place.
unsigned countScalars(ir::Types& types, ir::TypeId type);

void chooseColumns(mono::Module& module, const mono::CallGraph& graph, const TypeReach& reach);

} // namespace glen::opt
