#pragma once

#include "support/id.h"

namespace glen::ir {

using PackageId = Id<struct PackageTag>;
using TypeId = Id<struct TypeTag>;
using TypeParameterId = Id<struct TypeParameterTag>;
using NominalId = Id<struct NominalTag>;
using FunctionId = Id<struct FunctionTag>;
using GlobalId = Id<struct GlobalTag>;
using LocalId = Id<struct LocalTag>;
using BlockId = Id<struct BlockTag>;
using PureBlockId = Id<struct PureBlockTag>;
/// A position in the bounds of a function's generics.
using BoundId = Id<struct BoundTag>;

} // namespace glen::ir
