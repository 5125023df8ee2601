#include "tools/lsp/guard.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/PrettyStackTrace.h"

namespace glen::tools::lsp {

std::optional<RequestFailure> runGuarded(llvm::function_ref<void()> work) {
  std::optional<RequestFailure> failure;
  auto catchFailures = [&] {
    try {
      work();
    } catch (const RequestFailure& thrown) {
      failure = thrown;
    } catch (const std::exception& thrown) {
      failure = RequestFailure(thrown.what());
    }
  };
  llvm::CrashRecoveryContext::Enable();
  const void* workInHand = llvm::SavePrettyStackState();
  if (llvm::CrashRecoveryContext().RunSafely(catchFailures)) return failure;
  llvm::RestorePrettyStackState(workInHand);
  return RequestFailure("the compiler has crashed on this program; please report it",
                        protocol::ErrorCode::InternalError);
}

} // namespace glen::tools::lsp
