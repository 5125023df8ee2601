// Fills in the `Index`, if one is wanted.
#pragma once

#include "sema/context.h"

namespace glen::sema {

Entity describeFunction(const Context& context, FunctionId id);
Entity describeType(const Context& context, NominalId id);
Entity describeAlias(const Context& context, AliasId id, TypeId type = {});
Entity describeConst(const Context& context, ConstId id);
Entity describeParameter(const Context& context, TypeId parameter);
Entity describeField(const ir::Field& field, TypeId type);

/// Offers the types, constants and functions that are seen from there as completions.
void completeTopLevel(Context& context, const Viewpoint& from);

/// Adds the top-level declarations, and puts the occurrences in order.
void finishIndex(Context& context);

} // namespace glen::sema
