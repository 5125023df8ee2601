#include "tools/lsp/documents.h"

#include "sema/load/loader.h"
#include "tools/lsp/line_map.h"
#include "tools/lsp/uri.h"
#include "tools/source_files.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace glen::tools::lsp {
namespace {

std::string uriIn(const json::Value& params) {
  return member<std::string>(params, {"textDocument", "uri"});
}

/// A text that no folder would list as a source, such as an untitled one, gets a folder to itself.
std::string openedPathOf(StringRef uri) {
  std::string path = pathOfUri(uri).value_or("");
  StringRef name = llvm::sys::path::filename(path);
  if (sema::isSourceName(name) && !name.starts_with(".")) return path;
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

std::string Documents::open(const json::Value& params) {
  Document document{.uri = uriIn(params),
                    .openedPath = openedPathOf(uriIn(params)),
                    .text = member<std::string>(params, {"textDocument", "text"}),
                    .version = member<int64_t>(params, {"textDocument", "version"})};
  document.path = sema::realPathOf(document.openedPath);
  if (const Document* old = find(document.uri)) remove(*old);
  return byPath_[document.path].emplace_back(document).path;
}

/// A malformed message changes nothing.
std::string Documents::change(const json::Value& params) {
  Document changed = require(params);
  changed.version = member<int64_t>(params, {"textDocument", "version"});
  const json::Value* changes = findMember(params, {"contentChanges"});
  if (!changes || !changes->getAsArray()) throw malformed("contentChanges");
  for (const json::Value& change : *changes->getAsArray()) applyChange(change, changed.text);
  remove(require(params));
  std::vector<Document>& documents = byPath_[changed.path];
  return documents.insert(documents.begin(), std::move(changed))->path;
}

std::string Documents::close(const json::Value& params) {
  std::string path = require(params).path;
  remove(require(params));
  return path;
}

void Documents::remove(const Document& document) {
  auto file = byPath_.find(document.path);
  std::vector<Document>& documents = file->second;
  documents.erase(documents.begin() + (&document - documents.data()));
  if (documents.empty()) byPath_.erase(file);
}

/// A link may have been changed since the document was opened, so this does not ask the disk.
const Document* Documents::find(StringRef uri) const {
  std::string openedPath = openedPathOf(uri);
  for (const std::vector<Document>& documents : llvm::make_second_range(byPath_))
    for (const Document& document : documents)
      if (document.openedPath == openedPath) return &document;
  return nullptr;
}

const Document& Documents::require(const json::Value& params) const {
  std::string uri = uriIn(params);
  if (const Document* document = find(uri)) return *document;
  throw RequestFailure(format("`{0}` is not open", uri), protocol::ErrorCode::InvalidParams);
}

const Document& Documents::namedBy(const json::Value& params) const {
  const Document& document = require(params);
  const Document& standIn = allOf(document.path).front();
  if (document.text == standIn.text) return document;
  throw RequestFailure(format("this file is also open as `{0}`, with another text", standIn.uri),
                       protocol::ErrorCode::ContentModified);
}

ArrayRef<Document> Documents::allOf(const std::string& path) const {
  auto found = byPath_.find(path);
  return found == byPath_.end() ? ArrayRef<Document>() : ArrayRef(found->second);
}

std::string Documents::uriOf(const std::string& path) const {
  if (ArrayRef<Document> documents = allOf(path); !documents.empty()) return documents.front().uri;
  for (const std::filesystem::path folder : folders_)
    if (std::string real = sema::realPathOf(folder); isWithin(path, real))
      return uriOfPath((folder / std::filesystem::path(path).lexically_relative(real)).native());
  return uriOfPath(path);
}

} // namespace glen::tools::lsp
