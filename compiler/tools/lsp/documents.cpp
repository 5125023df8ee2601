#include "tools/lsp/documents.h"

#include "sema/load/loader.h"
#include "tools/lsp/line_map.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace glen::tools::lsp {
namespace {

std::string uriIn(const json::Value& params) {
  return member<std::string>(params, {"textDocument", "uri"});
}

/// A text that no folder would list as a source, such as an untitled one, gets a folder to itself.
std::string pathOf(StringRef uri) {
  std::optional file = llvm::expectedToOptional(protocol::URIForFile::fromURI(uri));
  StringRef name = file ? llvm::sys::path::filename(file->file()) : "";
  if (sema::isSourceName(name) && !name.starts_with(".")) return file->file().str();
  return format("/unsaved-{0:x-}/main.glen", llvm::xxh3_64bits(uri));
}

void applyChange(const json::Value& change, std::string& text) {
  auto replacement = member<std::string>(change, {"text"});
  const json::Value* hasRange = findMember(change, {"range"});
  if (!hasRange || hasRange->getAsNull()) {
    text = std::move(replacement);
    return;
  }
  auto range = member<protocol::Range>(change, {"range"});
  LineMap lines(text);
  size_t start = lines.offsetOf(range.start);
  size_t end = std::max(start, lines.offsetOf(range.end));
  text.replace(start, end - start, replacement);
}

} // namespace

std::string Document::source() const {
  StringRef rest = text;
  return rest.consume_front("\xEF\xBB\xBF") ? " " + rest.str() : text;
}

void Documents::open(const json::Value& params) {
  Document document{.uri = uriIn(params),
                    .path = pathOf(uriIn(params)),
                    .text = member<std::string>(params, {"textDocument", "text"}),
                    .version = member<int64_t>(params, {"textDocument", "version"})};
  Document& slot = byPath_[document.path];
  slot = std::move(document);
}

/// A malformed message changes nothing.
void Documents::change(const json::Value& params) {
  Document changed = namedBy(params);
  changed.version = member<int64_t>(params, {"textDocument", "version"});
  const json::Value* changes = findMember(params, {"contentChanges"});
  if (!changes || !changes->getAsArray()) throw malformed("contentChanges");
  for (const json::Value& change : *changes->getAsArray()) applyChange(change, changed.text);
  Document& slot = byPath_[changed.path];
  slot = std::move(changed);
}

void Documents::close(const json::Value& params) { byPath_.erase(pathOf(uriIn(params))); }

const Document& Documents::namedBy(const json::Value& params) const {
  std::string uri = uriIn(params);
  if (const Document* document = find(pathOf(uri))) return *document;
  throw RequestFailure(format("`{0}` is not open", uri), protocol::ErrorCode::InvalidParams);
}

const Document* Documents::find(const std::string& path) const {
  auto found = byPath_.find(path);
  return found == byPath_.end() ? nullptr : &found->second;
}

std::string Documents::uriOf(const std::string& path) const {
  if (const Document* document = find(path)) return document->uri;
  llvm::Expected<protocol::URIForFile> uri = protocol::URIForFile::fromFile(path);
  if (!uri) throw RequestFailure(llvm::toString(uri.takeError()));
  return uri->uri().str();
}

} // namespace glen::tools::lsp
