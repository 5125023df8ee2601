// The labels of loops. Their meaning follows from the syntax alone, so sema records none.
#pragma once

#include "sema/index/index.h"
#include "syntax/file.h"

namespace glen::tools::lsp {

/// Each label in the file's functions and tests, and each `break` and `continue` that names one.
std::vector<sema::Occurrence> findLabels(const syntax::File& file, const SourceFile& source);

} // namespace glen::tools::lsp
