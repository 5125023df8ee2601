#pragma once

#include "tools/bind/package.h"
#include "tools/bind/translation_unit.h"

namespace glen::tools::bind {

/// Declares what the request asks for, and the types that this needs.
Package writePackage(const Request& request, const TranslationUnit& unit);

} // namespace glen::tools::bind
