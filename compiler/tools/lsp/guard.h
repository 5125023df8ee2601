#pragma once

#include "tools/lsp/protocol.h"

namespace glen::tools::lsp {

/// Runs `work`, and gives the reason if it fails. Half-written code is the likeliest to meet a
/// fault in the compiler, so even a crash is only a failure here, which leaks what `work` had made.
std::optional<RequestFailure> runGuarded(llvm::function_ref<void()> work);

} // namespace glen::tools::lsp
