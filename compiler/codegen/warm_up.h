#pragma once

#include "codegen/codegen.h"

#include <future>

namespace glen::codegen {

/// Most of a small build goes into LLVM's first use of its own code and tables. So while the front
/// end runs, this takes a token function through LLVM on another core, if there is one. It must
/// have finished before anything is linked, since lld resets LLVM's options.
std::future<void> warmUp(const Options& options);

} // namespace glen::codegen
