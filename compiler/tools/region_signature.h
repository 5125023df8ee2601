// A function's signature with its regions spelled out, for hovers and for `glen doc`.
#pragma once

#include "regions/regions.h"

namespace glen::tools {

/// Whether the text of a type names a region.
inline bool mentionsRegion(StringRef type) { return type.contains('\''); }

/// Absent if neither its parameters nor its result are in a region. `regions` must be spelled out.
std::optional<std::string> signatureWithRegions(const ir::Function& function,
                                                const regions::FunctionRegions& regions);

} // namespace glen::tools
