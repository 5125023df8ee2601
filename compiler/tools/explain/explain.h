// `glen explain`: the manual's words on an error or a trap, for a terminal.
#pragma once

#include "support/common.h"

namespace glen::tools {

/// Prints the entry that `query` names, the list of a class, or for an empty query all the lists.
/// The class may be left out, and a query may be pasted from a message: `error[type.mismatch]`.
/// Throws a `Refusal`, with a suggestion if there is one, for a name that is unknown.
void printExplanation(StringRef query, llvm::raw_ostream& out);

} // namespace glen::tools
