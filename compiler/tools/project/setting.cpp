#include "tools/project/setting.h"

#include "llvm/Support/JSON.h"

namespace glen::tools::project {

bool isPlainText(StringRef text) {
  auto isControl = [](char byte) { return llvm::isASCII(byte) && !llvm::isPrint(byte); };
  return llvm::json::isUTF8(text) && llvm::none_of(text, isControl);
}

} // namespace glen::tools::project
