// Stand-ins for what lld would bring in for the sake of LTO, and that would only make the compiler
// large and slow to start.
#include "llvm/Plugins/PassPlugin.h"

/// The initializer of each of LLVM's other targets; see compiler/CMakeLists.txt.
extern "C" void glen_skip_target() {}

llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "none", [](llvm::PassBuilder&) {}};
}
