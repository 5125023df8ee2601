#include "tools/lsp/uri.h"

namespace glen::tools::lsp {
namespace {

/// A `%` without two digits stands for itself.
std::string percentDecoded(StringRef text) {
  std::string decoded;
  while (!text.empty()) {
    uint8_t byte = text.front();
    bool isEscape =
        byte == '%' && text.size() >= 3 && llvm::tryGetHexFromNibbles(text[1], text[2], byte);
    decoded += static_cast<char>(byte);
    text = text.drop_front(isEscape ? 3 : 1);
  }
  return decoded;
}

} // namespace

std::optional<std::string> pathOfUri(StringRef uri) {
  if (!uri.consume_front_insensitive("file:")) return std::nullopt;
  if (uri.consume_front("//")) uri.consume_front_insensitive("localhost");
  std::string path = percentDecoded(uri);
  if (!uri.starts_with('/') || StringRef(path).contains('\0')) return std::nullopt;
  return path;
}

std::string uriOfPath(StringRef path) {
  std::string uri = "file://";
  for (char byte : path) {
    if (llvm::isAlnum(byte) || StringRef("/-._~").contains(byte))
      uri += byte;
    else
      uri += "%" + llvm::toHex(StringRef(&byte, 1));
  }
  return uri;
}

} // namespace glen::tools::lsp
